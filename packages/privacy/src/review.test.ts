import { expect, test } from 'vitest';
import { discloseReview } from './review.ts';
import { NO_OWN_RULES } from './rules/own/own-rules.ts';

function maskedDiff(diff, literals) {
  const file = { path: 'a.txt', oldPath: null, lines: [], hunks: [{ oldStart: 1, newStart: 1, diff }] };
  const review = { title: 'T', range: 'a..b', head: 'b', commits: [], notes: [], masked: null, files: [file] };
  const policy = { audience: 'others', rules: { ...NO_OWN_RULES, literals } };
  return discloseReview(review, [], policy).review.files[0].hunks[0].diff;
}

test('a mask that takes in a sign or several lines leaves every line its sign and number', () => {
  expect(maskedDiff(' a\n+44 20 7946 0000\n-b', ['+44 20 7946 0000'])).toBe(' a\n+[masked:secret]\n-b');
  expect(maskedDiff(' a\n+first half\n+second half\n+b\n-c', ['first half\n+second half'])).toBe(
    ' a\n+[masked:secret]\n+[masked:secret]\n+b\n-c',
  );
});
