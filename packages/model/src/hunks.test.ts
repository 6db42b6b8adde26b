import { applyPatch } from 'diff';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { netHunks } from './hunks.ts';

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
