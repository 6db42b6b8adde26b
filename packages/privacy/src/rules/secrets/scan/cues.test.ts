import { describe, expect, test } from 'vitest';
import { CueFinder } from './cues.ts';

const finder = new CueFinder([['pw', 'password'], ['密码']], [/[a-f]/, /\d/, /\d/]);

describe.each(['', 'é → ', '😀', '\ud83d', '→'.repeat(1_500_000)].map((lead) => [lead.slice(0, 4), lead]))(
  'after %j',
  (_, lead) => {
    test('cues are found at their index in the text, in either case and up to its end', () => {
      const at = (...offsets: number[]) => offsets.map((offset) => lead.length + offset);
      expect(finder.placesIn(`${lead}PassWord 密码 c42 passwd pw`)).toEqual({
        ofRule: [at(0, 23), at(9)],
        ofShape: at(12),
      });
    });
  },
);

test('nothing of an earlier text is found in the next', () => {
  finder.placesIn('password');
  expect(finder.placesIn('pass').ofRule).toEqual([]);
});
