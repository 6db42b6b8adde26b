import { join } from 'node:path';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { ParsedAhead, parseAhead } from './parse-ahead.ts';
import { removeScratch, scratch } from './testing.ts';

afterAll(removeScratch);

const long = (name) => ({ name, text: 'é→'.repeat(20_000) });
const LINES = [
  JSON.stringify(long('a')),
  '{"short":1}',
  JSON.stringify(long('b')).slice(0, -1),
  JSON.stringify(long('c')),
];

/** Lets the second thread's part run to its end, then gives a way to ask for a line as the reader does. */
function parsedAhead({ alreadyRead = 0 } = {}) {
  const ahead = new ParsedAhead(join(scratch({ 's.jsonl': `${LINES.join('\n')}\n` }), 's.jsonl'));
  onTestFinished(() => ahead.close());
  ahead.onRead(alreadyRead);
  parseAhead(ahead.errand);
  return (line, bytes = Buffer.byteLength(LINES[line - 1])) => ahead.take(line, bytes);
}

test('long lines arrive parsed, and short or damaged ones are left to the reader', () => {
  const take = parsedAhead();
  expect([1, 2, 3, 4].map((line) => take(line))).toEqual([long('a'), undefined, undefined, long('c')]);
});

test('what arrives for a line that the reader has passed is dropped', () => {
  expect(parsedAhead()(4)).toEqual(long('c'));
});

test('a line that has changed since is left to the reader', () => {
  const take = parsedAhead();
  expect([take(1, 5000), take(4)]).toEqual([undefined, long('c')]);
});

test('nothing is parsed behind the reader', () => {
  const take = parsedAhead({ alreadyRead: 1_000_000 });
  expect([take(1), take(4)]).toEqual([undefined, undefined]);
});
