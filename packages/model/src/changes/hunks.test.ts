import { applyPatch, diffLines } from 'diff';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { countLines, netHunks } from './hunks.ts';

const lines = fc
  .array(fc.constantFrom('a\n', 'b\n', '\n', 'long line\n', 'a'), { maxLength: 30, size: 'max' })
  .map((all) => all.join(''));

test('hunks stand at their true lines and keep their context, however much of the file is untouched', () => {
  fc.assert(
    fc.property(lines, lines, lines, lines, (head, old, next, tail) => {
      const [before, after] = [`${head}${old}${tail}`, `${head}${next}${tail}`];
      fc.pre(!!before && !!after);
      const hunks = netHunks(before, after).map(({ diff, ...starts }) => {
        const all = diff.split('\n');
        const side = (other) =>
          all.filter((line) => line[0] !== other && line[0] !== '\\').map((line) => line.slice(1));
        const linesAt = (text, start, count) =>
          text
            .split('\n')
            .slice(start - 1)
            .slice(0, count);
        expect(linesAt(before, starts.oldStart, side('+').length)).toEqual(side('+'));
        expect(linesAt(after, starts.newStart, side('-').length)).toEqual(side('-'));
        // Git takes a hunk with no context below it for the end of the file.
        if (!all.at(-1).startsWith(' '))
          expect(starts.oldStart - 1 + side('+').length).toBe(before.replace(/\n$/, '').split('\n').length);
        return { ...starts, oldLines: side('+').length, newLines: side('-').length, lines: all };
      });
      expect(applyPatch(before, { hunks })).toBe(after);
    }),
    { seed: 3, numRuns: 3000 },
  );
});

const numbered = (count, line) => Array.from({ length: count }, (_, index) => `${line(index)}\n`).join('');

test('a diff changes as few lines as can be', () => {
  fc.assert(
    fc.property(lines, lines, (before, after) => {
      const fewest = diffLines(before, after).reduce(
        (sum, part) => sum + (part.added || part.removed ? part.count : 0),
        0,
      );
      const { added, removed } = countLines(netHunks(before, after));
      expect(added + removed).toBe(fewest);
    }),
    { seed: 4, numRuns: 1000 },
  );
});

const KEPT = numbered(9000, (index) => `kept ${index}`);
const MOVED = numbered(5000, (index) => `moved ${index}`);

test.each([
  [
    'renamed',
    numbered(30_000, (index) => `foo(${index})`) + KEPT,
    numbered(30_000, (index) => `bar(${index})`) + KEPT,
    30_000,
  ],
  ['moved', MOVED + KEPT, KEPT + MOVED, 5000],
  ['swapped with their like', `${'a\nb\nc\n'.repeat(4000)}${KEPT}a\n`, `${'b\na\nc\n'.repeat(4000)}${KEPT}b\n`, 4001],
])('thousands of lines that were %s are counted, and the rest of the file stays out', (_, before, after, count) => {
  const hunks = netHunks(before, after);
  expect(countLines(hunks)).toEqual({ added: count, removed: count });
  expect(hunks.flatMap(({ diff }) => diff.match(/kept/g) ?? []).length).toBeLessThanOrEqual(6);
});
