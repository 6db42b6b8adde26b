import type { Line } from '../text/line.ts';

const BLANK: Line = { text: '', kind: 'blank' };

/** Pairs a unified diff's lines into rows: each old line, with the new one beside it. */
export function sideBySide(lines: Line[]): Line[] {
  const rows: Line[] = [];
  let removed: Line[] = [];
  let added: Line[] = [];
  const side = (line: Line | undefined, column: number): Line =>
    line ? { ...line, numbers: [null, line.numbers?.[column] ?? null] } : BLANK;
  const pair = (before: Line | undefined, after: Line | undefined): number =>
    rows.push({ ...side(before, 0), beside: side(after, 1) });
  const zip = (before: Line[], after: Line[]): void => {
    for (let index = 0; index < Math.max(before.length, after.length); index++) pair(before[index], after[index]);
  };
  const flush = (): void => {
    // Lines that resemble each other are kept level, since their changed words are marked against each other.
    for (const line of removed.filter(({ counterpart }) => counterpart !== undefined)) {
      const match = added.findIndex(({ counterpart }) => counterpart !== undefined);
      zip(removed.splice(0, removed.indexOf(line)), added.splice(0, Math.max(0, match)));
      pair(removed.shift(), added.shift());
    }
    zip(removed, added);
    [removed, added] = [[], []];
  };
  for (const line of lines) {
    if (line.kind === 'removed') removed.push(line);
    else if (line.kind === 'added') added.push(line);
    else if (line.kind !== 'heading') {
      flush();
      pair(line, line);
    }
  }
  flush();
  return rows;
}
