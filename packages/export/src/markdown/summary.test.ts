import { marked } from 'marked';
import { expect, test } from 'vitest';
import { edit, prompt, reply, sessionOf, shell } from '../../../model/src/testing.ts';
import { sessionSaying, twoTasks } from '../testing.ts';
import { exportSummary } from './summary.ts';

const summaryOf = (...sessions) => exportSummary(sessions).join('');

test('tests are as the run reported them, not as the reply claims', () => {
  const run = shell('pytest', '=== 1 failed, 4 passed in 0.1s ===', 'failed');
  const text = summaryOf(sessionOf([prompt('Go'), run, edit('a.py'), reply('All pass')]));
  expect(text).toContain('**Tests: 1 failed, 4 passed** (step 2) · a.py edited since · `pytest`');
});

test('each task has its commit, request, decision, result and trouble', () => {
  const text = summaryOf(sessionOf(twoTasks()));
  expect(text).not.toContain('### Outcome');
  expect(text).toMatch(/### Worth a look\n[^#]*ci\.yml/);
  expect(text.slice(text.indexOf('1. '), text.indexOf('\n2. ')).split(/ *\n +/)).toEqual([
    '1. **Show the progress of an import**',
    expect.stringMatching(/^steps 1–9 · `1a2b3c4` · 1 file/),
    '- Asked: An import shows nothing while it runs (step 1)',
    '- Decided: Shall it count rows as they arrive? → yes (step 3)',
    '- Result: Rows are now counted. Try it with: import a.csv (step 9)',
    '- Tests failed, then passed after 1 edit (step 5; fixed at 7) · `pytest` · 1 failed',
  ]);
});

test('"No trouble seen" needs every result to be understood', () => {
  const after = (call) => summaryOf(sessionOf([prompt('Go'), call, reply('Done')]));
  expect(after(shell('ls'))).toContain('No trouble seen');
  const text = after(shell('./verify', 'no', 'failed'));
  expect(text).not.toContain('No trouble seen');
  expect(text).toContain('The result of 1 command was not understood: step 2.');
});

test('a long session says what was cut', () => {
  const turn = (_, index) => [prompt('word '.repeat(2000)), edit(`${index}.js`), reply('Done')];
  const text = summaryOf(sessionOf(Array.from({ length: 500 }, turn).flat()));
  expect(text).toContain('480 more tasks not listed');
  expect(text).toMatch(/Asked: word .*… \(step 1\)/);
  expect(summaryOf(sessionOf(turn(null, 0)))).toContain('Shortened from step 1');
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
