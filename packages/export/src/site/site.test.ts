import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sessionOf } from '../../../model/src/testing.ts';
import { twoTasks } from '../testing.ts';
import { entryOf } from './entry.ts';
import { indexPage, readIndex, replayName } from './index.ts';

const frozen = readFileSync(new URL('../../../../fixtures/formats/site-1.html', import.meta.url), 'utf8');
const read = (page) => readIndex(page, 'index.html', '');

test('an index of format 1 is still read, under the names its sessions still get', () => {
  expect(read(frozen)).toEqual([
    {
      file: replayName({ source: 'claude-code', id: 'd3e0a7c1-5b42-4f6e-9a18-2c7b90e4f001' }),
      about: { ...JSON.parse(frozen.match(/"about":(\{.*?\})/)[1]), tasks: 0, attention: 0 },
    },
    { file: replayName({ source: 'claude-code', id: 'f1c7a3e9-48d2-4a06-b57e-0d9b6e8c2007' }), about: null },
  ]);
});

test.each([
  ['of a newer format', '"version":1', '"version":2', /newer vibe-replay \(site format 2\)/],
  ['with broken JSON', '"entries":[', '"entries":', /damaged/],
  ['that links elsewhere', '"file":"', '"file":"../', /damaged/],
  ['with a field of the wrong type', /"files":\d+/, '"files":"<b>"', /damaged/],
])('an index %s is refused', (_, from, to, message) => {
  expect(() => read(frozen.replace(from, to))).toThrow(message);
});

test('a title that looks like markup survives being stored', () => {
  const [{ file, about }] = read(frozen);
  const title = '</script><!-- <script type="application/json" id="vibe-replay-site">';
  const entries = [{ file, about: { ...about, title } }];
  expect(read(indexPage(entries))).toEqual(entries);
});

test('an index counts a session’s tasks and what is worth a look', () => {
  const entries = [entryOf(read(frozen)[0].file, sessionOf(twoTasks()), false)];
  expect(indexPage(entries)).toMatch(/2 tasks · 2 files.*\d worth a look.*Tests: 1 passed/);
  expect(read(indexPage(entries))).toEqual(entries);
});
