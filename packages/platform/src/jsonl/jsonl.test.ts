import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { removeScratch, scratch } from '../../../discovery/src/testing.ts';
import { readRecords } from './jsonl.ts';

afterAll(removeScratch);

function read(content, options = {}) {
  const entries = [
    ...readRecords(join(scratch({ file: content }), 'file'), { isRecord: (value) => 'n' in value, ...options }),
  ];
  return {
    records: entries.flatMap((entry) => entry.record ?? []),
    damaged: entries.flatMap((entry) => (entry.record ? [] : [entry.line])),
  };
}

const [one, two] = [
  { n: 1, text: 'a "}{" \\' },
  { n: 2, nested: { x: '{' } },
];
const [first, second] = [JSON.stringify(one), JSON.stringify(two)];

test.each([
  ['two records joined', `${first}${second}`, [one, two]],
  ['half a record before a whole one', `${first.slice(0, 18)}${second}`, [two]],
  ['a whole record before half of one', `${first}${second.slice(0, 9)}`, [one]],
  ['NUL bytes around records', `\0\0${first}\0\0\0${second}\0`, [one, two]],
  ['only NUL bytes', '\0\0\0', []],
  ['a record torn just after a nested object', second.slice(0, -1), []],
])('recovers what is whole from a line with %s', (_, line, records) => {
  expect(read(`{"n":0}\n${line}\n{"n":3}`)).toEqual({ records: [{ n: 0 }, ...records, { n: 3 }], damaged: [2] });
});

test('splits on the newline byte alone, and ignores blank lines, CRLF and a byte-order mark', () => {
  expect(read('\ufeff{"n":"a\u2028b"}\r\n\r\n{"n":2}\r\n')).toEqual({
    records: [{ n: 'a\u2028b' }, { n: 2 }],
    damaged: [],
  });
});

test('skips a line over the limit and reads on', () => {
  const long = JSON.stringify({ n: 'x'.repeat(3_000_000) });
  expect(read(`{"n":1}\n${long}\n{"n":3}\n${long}`, { maxLineBytes: 1_500_000 })).toEqual({
    records: [{ n: 1 }, { n: 3 }],
    damaged: [2, 4],
  });
});

test('reads lines of any length across its buffer', () => {
  fc.assert(
    fc.property(fc.array(fc.integer({ min: 0, max: 900_000 }), { maxLength: 6 }), (lengths) => {
      const records = lengths.map((length) => ({ n: 'é'.repeat(length) }));
      expect(read(records.map((record) => JSON.stringify(record)).join('\n')).records).toEqual(records);
    }),
    { seed: 1, numRuns: 15 },
  );
});
