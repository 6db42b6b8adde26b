import { marked } from 'marked';
import { expect, test } from 'vitest';
import { edit, prompt, reply, sessionOf, shell } from '../../../model/src/testing.ts';
import { sessionSaying } from '../testing.ts';
import { exportSummary } from './summary.ts';

const summaryOf = (...sessions) => exportSummary(sessions).join('');

test('tests are as the run reported them, not as the reply claims', () => {
  const run = shell('pytest', '=== 1 failed, 4 passed in 0.1s ===', 'failed');
  const text = summaryOf(sessionOf([prompt('Go'), run, edit('a.py'), reply('All pass')]));
  expect(text).toContain('**1 failed, 4 passed** in the last run, at step 2: `pytest`');
});

test('a long session says what was cut', () => {
  const turn = (_, index) => [prompt('word '.repeat(2000)), edit(`${index}.js`), reply('Done')];
  const text = summaryOf(sessionOf(Array.from({ length: 500 }, turn).flat()));
  expect(text).toContain('480 more tasks not listed');
  expect(text).toContain('Shortened from step 1');
});

test.each([1, 8, 300])('%i sessions of text that grows when escaped fit, or are counted', (count) => {
  const text = summaryOf(...Array(count).fill(sessionSaying('<`漢'.repeat(3000))));
  expect(Buffer.byteLength(text)).toBeLessThan(65_536);
  const shown = text.match(/^## /gm).length;
  expect(shown + Number(/(\d+) more sessions? left out/.exec(text)?.[1] ?? 0)).toBe(count);
});

test('session text pings nobody and closes nothing', () => {
  const said =
    '@ann &#64;bo fixes #12, Closes: o/r#3, GH-4, resolved https://github.com/o/r/issues/5 `fix #6 @types/x`';
  const html = marked.parse(summaryOf(sessionSaying(said)));
  expect(html.replace(/<code>.*?<\/code>/gs, '')).not.toMatch(/@\w|(?<!&)#\d|GH-\d/);
  expect(html).not.toMatch(/\b(fix|fixes|closes|resolved)\b/i);
  expect(html).toContain('@types/x</code>');
  expect(html.replaceAll('\u2060', '')).toContain('@ann &amp;#64;bo fixes #12');
});
