import { expect, test } from 'vitest';
import { measureTime } from '../cost/stats.ts';
import { agent, edit, prompt, reply, sessionOf, shell } from '../testing.ts';
import { describeCheck, gistOf, outcomeLabel, questionOf, rankChecks } from './account.ts';
import { overviewOf } from './overview.ts';

test.each([
  ['## Done\n\n- **one** thing\n- another.\nThat is all', 'Done · one thing · another. That is all'],
  ['Run:\n```sh\n# not a heading\nls\n```\nand wait', 'Run: [code] · and wait'],
  ['Run:\n```sh\nmake all\n```', 'Run: make all'],
  ['```\nTypeError: x\n```', 'TypeError: x'],
  ['| a | b |\n|---|--:|\n| 1 | 2 |', 'a | b · 1 | 2'],
])('the gist of %j is one plain line', (text, gist) => {
  expect(gistOf({ step: '1', text, isCut: false })).toBe(gist);
});

test.each([
  ['The fix is in. Shall I commit it or test first?', 'Shall I commit it or test first?'],
  ['The route reads the limit. Approve?', 'The route reads the limit. Approve?'],
  ['I would use a queue.', 'I would use a queue.'],
])('the question in %j keeps what it needs', (question, asking) => {
  expect(questionOf({ question })).toBe(asking);
});

test('runs of single files do not push the lint off the first screen', () => {
  const runs = ['', ' a.py', ' b.py'].map((file) => shell(`pytest${file}`, `=== ${file ? 1 : 9} passed in 0.1s ===`));
  const { latestChecks } = overviewOf(sessionOf([prompt('Go'), ...runs, shell('ruff check', 'All checks passed!')]));
  const { leading, others } = rankChecks(latestChecks);
  expect(leading.map(describeCheck)).toEqual(['Tests: 9 passed', 'Lint: passed']);
  expect(others).toHaveLength(2);
});

test('sub-agents’ calls are counted apart', () => {
  expect(overviewOf(sessionOf([prompt('Go'), agent([shell('ls'), shell('pwd')])])).subagentCalls).toBe(2);
});

test('while a call runs in the background, time goes to the steps that are taken meanwhile', () => {
  const at = (minute) => ({ time: new Date(minute * 60_000).toISOString() });
  const events = [agent([], { ...at(0), durationMs: 20 * 60_000 }), prompt('Next', at(2)), reply('Done', at(5))];
  const minutes = [];
  expect(measureTime(events, (_, ms) => minutes.push(ms / 60_000)).activeMs).toBe(20 * 60_000);
  expect(minutes).toEqual([2, 3, 15]);
});

test('a run of a part is shown where Worth a look counts the files that changed after it', () => {
  const run = (file, count) => shell(`pytest${file}`, `=== ${count} passed in 0.1s ===`);
  const events = [run('', 9), edit('/p/a.py'), run(' a.py', 1), edit('/p/b.py')];
  const { leading } = rankChecks(overviewOf(sessionOf(events, { project: '/p' })).latestChecks);
  expect(leading.map(({ editedAfter }) => editedAfter.count)).toEqual([2, 1]);
});

test('words in the middle of unreported work are not called the outcome', () => {
  const label = (...events) => outcomeLabel(overviewOf(sessionOf([prompt('Mend the cart'), ...events])));
  expect(label(reply('Let me look first.'), edit('a'))).toBe('Last words');
  expect(label(edit('a'), reply('The cart adds up now.'))).toBe('Outcome');
});
