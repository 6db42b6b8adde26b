import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hasRepeats, Repeats, withRepeats } from './repeats.ts';

const LINES = Array.from({ length: 4000 }, (_, n) => (n % 7 ? `const 名${n} = "😀\\n\t${n * n}";` : '}'));

function stored(texts) {
  const repeats = new Repeats();
  const json = `[${texts.map((text) => repeats.shorten(JSON.stringify(text)))}]`;
  // As it comes back from a file, in which half a character would not last.
  return Buffer.from(json).toString();
}

test('texts come back exactly, however their lines were changed, moved or cut', () => {
  const edit = fc.tuple(
    fc.nat(LINES.length),
    fc.nat(300),
    fc.oneof(
      fc.array(fc.string({ unit: 'binary' })),
      fc.nat(LINES.length).map((at) => LINES.slice(at, at + 50)),
      fc.nat(LINES.length - 1).map((at) => [LINES[at].replace('😀', '😁')]),
    ),
  );
  fc.assert(
    fc.property(fc.array(fc.array(edit, { maxLength: 5 }), { minLength: 2, maxLength: 6 }), (rounds) => {
      const lines = [...LINES];
      const texts = rounds.flatMap((edits) => {
        for (const [at, count, added] of edits) lines.splice(at, count, ...added);
        return [lines.join('\n'), 'short'];
      });
      expect(JSON.parse(withRepeats(stored(texts)))).toEqual(texts);
    }),
    { numRuns: 30 },
  );
});

test('a rewritten text costs little more than its changes', () => {
  const rewritten = LINES.map((line, n) => (n % 400 ? line : 'changed'));
  expect(stored([LINES.join('\n'), rewritten.join('\n')]).length).toBeLessThan(
    stored([LINES.join('\n')]).length + 1000,
  );
});

test('a part without repeats is plain JSON', () => {
  const json = stored([LINES.join('\n')]);
  expect(hasRepeats(json)).toBe(false);
  expect(JSON.parse(json)).toEqual([LINES.join('\n')]);
});

test.each(['"ab"\n\t1,0,2\t', '"ab"\n\t0,1,9\t'])('a repeat of text that is not there is damage: %j', (part) => {
  expect(() => withRepeats(part)).toThrow('does not have');
});
