import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { commandText, commandTextIn } from './text.ts';

beforeEach(() => void vi.spyOn(process, 'platform', 'get').mockReturnValue('win32'));
afterEach(() => void vi.restoreAllMocks());

test('on Windows, a command runs only once its folder was entered, without &&', () => {
  expect(commandTextIn('C:\\w\\[my] app', ['claude', '--resume', 'abc'])).toBe(
    "cd -LiteralPath 'C:\\w\\[my] app'; if ($?) { claude --resume abc }",
  );
});

test.each([
  ['C:\\w\\app', 'C:\\w\\app'],
  ["Sam's ‘$x’", "'Sam''s ‘‘$x’’'"],
  ['3.10', "'3.10'"],
  ['12e4', "'12e4'"],
  ['@a,b', "'@a,b'"],
  ['a\x1b\nb', "('a'+[char]27+''+[char]10+'b')"],
])('on Windows, %j stays one word of text', (arg, word) => {
  expect(commandText(['run', arg])).toBe(`run ${word}`);
});
