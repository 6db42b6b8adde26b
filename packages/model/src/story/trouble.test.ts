import { expect, test } from 'vitest';
import { agent, edit, note, prompt, read, sessionOf, shell } from '../testing.ts';
import { describeTrouble, troubleOf } from './trouble.ts';

const failing = (count = 1) => shell('pytest', `=== ${count} failed, 3 passed in 0.1s ===`, 'failed');
const passing = () => shell('pytest', '=== 4 passed in 0.1s ===');
const trouble = (...events) => troubleOf(sessionOf(events).events);

test('failures up to the next success are one struggle, with the edits between', () => {
  const found = trouble(failing(2), edit('a.py'), failing(), agent([edit('b.py')]), passing());
  expect(found).toMatchObject([{ kind: 'struggle', check: 'test', steps: ['1', '3'], fixedAt: '5', edits: 2 }]);
  expect(found.map(describeTrouble)).toEqual(['Tests failed 2 times, then passed after 2 edits']);
});

test('a failure that passes with no edit is trouble only from the third time', () => {
  expect(trouble(failing(), failing(), passing())).toEqual([]);
  expect(trouble(failing(), failing(), failing(), passing())).toHaveLength(1);
});

test('the output decides, since a pipe hides the exit status', () => {
  expect(trouble(shell('pytest | tail', '=== 1 failed in 0.1s ==='))).toMatchObject([{ check: 'test', fixedAt: null }]);
});

test('a passing lint does not end a struggle with tests, and what is unresolved comes first', () => {
  const found = trouble(note('interrupt'), failing(), edit('a.py'), shell('ruff check .'));
  expect(found.map(describeTrouble)).toEqual(['Tests failed, and never passed again', 'The user interrupted']);
});

test('an ordinary failed call is not trouble', () => {
  expect(trouble(shell('ls nowhere', 'No such file', 'failed'), read('gone.js', { outcome: 'failed' }))).toEqual([]);
});

test('a refusal and its interrupt are one stop, with what the user said next', () => {
  expect(trouble(shell('rm -rf data', '', 'rejected'), note('interrupt'), prompt('Keep the data'))).toMatchObject([
    {
      kind: 'stopped',
      steps: ['1', '2'],
      rejected: expect.stringContaining('rm -rf data'),
      nextWords: { step: '3', text: 'Keep the data' },
    },
  ]);
});

test('missed edits count from the second in one file, unless the file was then edited', () => {
  const miss = (path) => edit(path, { outcome: 'failed' });
  expect(trouble(miss('a.js'), miss('b.js'), miss('a.js'))).toEqual([
    { kind: 'editsMissed', steps: ['1', '3'], path: 'a.js' },
  ]);
  expect(trouble(miss('a.js'), miss('a.js'), edit('a.js'))).toEqual([]);
});

test('API errors in a row are listed once', () => {
  expect(trouble(note('apiError', 'Overloaded'), note('apiError', 'Timed out'))).toEqual([
    { kind: 'apiError', steps: ['1', '2'], text: 'Timed out' },
  ]);
});

test('nothing is claimed about steps that were left out', () => {
  const gap = () => note('leftOut');
  expect(trouble(failing(), gap()).map(describeTrouble)).toEqual(['Tests failed, and later steps were left out']);
  expect(trouble(failing(), gap(), passing()).map(describeTrouble)).toEqual(['Tests failed, then passed']);
  expect(trouble(note('interrupt'), gap(), prompt('Something else'))).toMatchObject([{ nextWords: null }]);
});

test('a call that the client’s own rules refused was not stopped by the user', () => {
  expect(trouble(shell('rm -r /', 'Blocked: this path is protected', 'rejected'))).toEqual([]);
  expect(trouble(shell('rm -r a', 'The user said no', 'rejected'))).toHaveLength(1);
});

test('a script that fails after its tests passed is not called a failure of tests', () => {
  const verify = (more) => shell('make verify | tail', `=== 4 passed in 0.1s ===\n${more}`);
  expect(trouble(verify('make: *** [docs] Error 1'), edit('a.py'), verify('')).map(describeTrouble)).toEqual([
    'A check failed, then passed after 1 edit',
  ]);
});

test('a record that ends on a call with no result says so', () => {
  const kinds = (outcome) => troubleOf(sessionOf([shell('ls', null, outcome)]).events).map(({ kind }) => kind);
  expect([kinds('unknown'), kinds('ok')]).toEqual([['unfinished'], []]);
});
