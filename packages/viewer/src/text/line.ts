/** A styled stretch of one line. */
export interface Stretch {
  start: number;
  end: number;
  className: string;
  /** Custom properties, for terminal colours outside the basic sixteen. */
  style?: Record<string, string>;
}

export interface Line {
  text: string;
  /** Line numbers: one for a listing, the old and the new for a diff. */
  numbers?: (number | null)[];
  kind?: 'added' | 'removed' | 'heading' | 'blank';
  stretches?: Stretch[];
  /** The line that this one replaces or is replaced by, to mark the words that differ. */
  counterpart?: string;
  /** In a side-by-side diff, the line on the right. */
  beside?: Line;
}

export interface Segment {
  text: string;
  stretches: Stretch[];
}

/** Cuts a text wherever any layer of styles changes. Each layer is in order and does not overlap itself. */
export function segmentsOf(text: string, layers: Stretch[][]): Segment[] {
  const cuts = new Set([0, text.length]);
  for (const { start, end } of layers.flat()) cuts.add(Math.min(start, text.length)).add(Math.min(end, text.length));
  const sorted = [...cuts].sort((a, b) => a - b);
  const cursors = layers.map(() => 0);
  return sorted.slice(1).map((end, index) => {
    const start = sorted[index] ?? 0;
    const stretches = layers.flatMap((layer, depth) => {
      let cursor = cursors[depth] ?? 0;
      while ((layer[cursor]?.end ?? end) <= start) cursor++;
      cursors[depth] = cursor;
      const stretch = layer[cursor];
      return stretch && stretch.start <= start ? [stretch] : [];
    });
    return { text: text.slice(start, end), stretches };
  });
}

const HEAD = { lines: 14, length: 1400 };
const TAIL = { lines: 8, length: 800 };
/** Hiding less than this is not worth a click. */
const SLACK = { lines: 10, length: 1500 };

function take(lines: Line[], length: number, cut: (line: Line, room: number) => Line): Line[] {
  const taken: Line[] = [];
  let room = length;
  for (const line of lines) {
    if (line.text.length > room) return taken.length ? taken : [cut(line, room)];
    taken.push(line);
    room -= line.text.length;
  }
  return taken;
}

const lengthOf = (lines: Line[]): number => lines.reduce((sum, line) => sum + line.text.length, 0);

export interface Excerpt {
  head: Line[];
  tail: Line[];
  hiddenLines: number;
  hiddenLength: number;
}

/** The head and tail of a long text, or null for one that is short enough to show whole. */
export function excerptOf(lines: Line[]): Excerpt | null {
  const length = lengthOf(lines);
  const fewLines = lines.length <= HEAD.lines + TAIL.lines + SLACK.lines;
  if (fewLines && length <= HEAD.length + TAIL.length + SLACK.length) return null;
  const head = take(lines.slice(0, HEAD.lines), HEAD.length, (line, room) => ({
    ...line,
    text: `${line.text.slice(0, room)}…`,
  }));
  const lastOfHead = head.at(-1) === lines[head.length - 1] ? head.length : head.length - 1;
  const tail = take(
    lines.slice(Math.max(lastOfHead, lines.length - TAIL.lines)).reverse(),
    TAIL.length,
    (line, room) => ({
      ...line,
      text: `…${line.text.slice(-room)}`,
      stretches: [],
    }),
  ).reverse();
  return {
    head,
    tail,
    hiddenLines: Math.max(0, lines.length - head.length - tail.length),
    hiddenLength: length - lengthOf(head) - lengthOf(tail),
  };
}
