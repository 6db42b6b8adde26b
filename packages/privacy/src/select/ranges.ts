/** Both ends are included, and count from 1. */
export type Range = [first: number, last: number];

/** Reads `3`, `5-20`, `9-` and lists of them. Null if the text is anything else. */
export function parseRanges(text: string): Range[] | null {
  const ranges = text.split(',').map((part): Range => {
    const [, first, dash, last] = /^\s*(\d+)\s*(?:([-–])\s*(\d*)\s*)?$/.exec(part) ?? [];
    return [Number(first), dash && !last ? Number.POSITIVE_INFINITY : Number(last ?? first)];
  });
  return ranges.every(([first, last]) => first >= 1 && last >= first) ? ranges : null;
}

export const inRanges = (ranges: Range[], number: number): boolean =>
  ranges.some(([first, last]) => number >= first && number <= last);
