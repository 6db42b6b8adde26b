import { expect, test } from 'vitest';
import { TextMemo } from './text-memo.ts';

test('texts of one length and middle letter are told apart', () => {
  const memo = new TextMemo();
  memo.set('a-1', 'first');
  expect(memo.get('b-2')).toBeUndefined();
  memo.set('b-2', 'second');
  expect(['a-1', 'b-2', 'c-3'].map((text) => memo.get(text))).toEqual(['first', 'second', undefined]);
});

test('a very long text is never taken for another of its length', () => {
  const [one, other] = ['a', 'b'].map((letter) => letter.padEnd(50_000, '-'));
  const memo = new TextMemo();
  memo.set(one, 1);
  memo.set(other, 2);
  expect(memo.get(one)).toBe(1);
  expect(memo.get(other)).not.toBe(1);
});
