import { expect, test } from 'vitest';
import { summariesIn, totalOf } from './test-counts.ts';

const testCounts = (output) => totalOf(summariesIn(output));

test.each([
  ['Jest', 'Test Suites: 1 failed, 1 total\nTests:       2 failed, 1 skipped, 7 passed, 10 total', 7, 2, 1],
  ['Vitest', ' Test Files  1 failed | 3 passed (4)\n      Tests  2 failed | 7 passed (9)', 7, 2, 0],
  ['node --test', 'ℹ tests 9\nℹ pass 7\nℹ fail 2\nℹ cancelled 0\nℹ skipped 0', 7, 2, 0],
  ['Mocha', '  7 passing (12ms)\n  1 pending\n  2 failing', 7, 2, 1],
  ['pytest', '===== 1 failed, 7 passed, 3 deselected, 1 error in 0.5s =====', 7, 2, 0],
  ['pytest -q', '7 passed in 0.12s', 7, 0, 0],
  ['unittest', 'Ran 9 tests in 0.001s\n\nFAILED (failures=1, errors=1)', 7, 2, 0],
  [
    'Cargo',
    'test result: ok. 4 passed; 0 failed; 1 ignored\ntest result: FAILED. 3 passed; 2 failed; 0 ignored',
    7,
    2,
    1,
  ],
  ['Go', '--- PASS: TestA (0s)\n--- FAIL: TestB (0s)\nFAIL', 1, 1, 0],
  [
    'Maven',
    '[INFO] Tests run: 3, Failures: 0, Time elapsed: 1 s\n[ERROR] Tests run: 10, Failures: 1, Errors: 1, Skipped: 1',
    7,
    2,
    1,
  ],
  ['Gradle', '9 tests completed, 2 failed', 7, 2, 0],
  ['.NET', 'Failed!  - Failed:     2, Passed:     7, Skipped:     1, Total:    10', 7, 2, 1],
  ['RSpec', '10 examples, 2 failures, 1 pending', 7, 2, 1],
  ['Minitest', '9 runs, 20 assertions, 1 failures, 1 errors, 0 skips', 7, 2, 0],
  ['ExUnit', '2 doctests, 9 tests, 2 failures', 7, 2, 0],
  ['PHPUnit', 'Tests: 9, Assertions: 20, Failures: 2.', 7, 2, 0],
  ['PHPUnit passing', 'OK (7 tests, 20 assertions)', 7, 0, 0],
])('reads the summary of %s', (_, output, passed, failed, skipped) => {
  expect(testCounts(`noise\n${output}\n`)).toEqual({ passed, failed, skipped });
});

test.each(['', 'All tests pass!', '=== 205 deselected in 0.58s ===', 'Found 2 errors.'])(
  'finds no counts in "%s"',
  (output) => {
    expect(testCounts(output)).toBeNull();
  },
);
