import { linesOf, withColoursOnly } from '@vibe-replay/model';
import type { Line, Stretch } from './line.ts';

type Look = Pick<Stretch, 'className' | 'style'>;

const NAMES = ['black', 'red', 'green', 'yellow', 'blue', 'magenta', 'cyan', 'white'];
const DECORATIONS = ['', 'bold', 'dim', 'italic', 'underline'];
/** The decorations that each code ends. */
const ENDINGS: Record<number, number[]> = { 22: [1, 2], 23: [3], 24: [4], 27: [7] };
const REVERSE = 7;

/** What the colour codes so far have set. Named colours take the theme's own. */
interface Pen {
  fore?: string;
  back?: string;
  decorations: number[];
}

/** The 256-colour palette: sixteen named colours, a cube of 216, then greys. */
function paletteColour(index: number): string {
  if (index < 16) return `var(--ansi-${NAMES[index % 8]})`;
  const level = (value: number): number => (value % 6 ? 55 + (value % 6) * 40 : 0);
  const cube = index - 16;
  const parts =
    index > 231 ? Array(3).fill(8 + (index - 232) * 10) : [cube / 36, cube / 6, cube].map(Math.floor).map(level);
  return `rgb(${parts.join(', ')})`;
}

/** The colour that a code sets. Those that end in 8 take theirs from the numbers that follow, and 9 means none. */
function colourOf(code: number, following: number[]): string | undefined {
  if (code % 10 < 8) return paletteColour(code % 10);
  const form = code % 10 === 8 && following.shift();
  if (form === 5) return paletteColour(following.shift() ?? 0);
  return form === 2 ? `rgb(${following.splice(0, 3).join(', ')})` : undefined;
}

/** Applies the numbers of one `ESC [ … m`. */
function penAfter(before: Pen, parameters: string): Pen {
  let pen = { ...before };
  const codes = parameters.split(/;|:+/).map(Number);
  while (codes.length) {
    const code = codes.shift() ?? 0;
    const tens = Math.floor(code / 10);
    if (code === 0) pen = { decorations: [] };
    else if (tens === 3 || tens === 9) pen.fore = colourOf(code, codes);
    else if (tens === 4 || tens === 10) pen.back = colourOf(code, codes);
    // The colour of an underline is not shown, but its numbers are no codes.
    else if (code === 58) colourOf(code, codes);
    else if (tens === 0) pen.decorations = [...new Set([...pen.decorations, code])];
    else pen.decorations = pen.decorations.filter((each) => !ENDINGS[code]?.includes(each));
  }
  return pen;
}

/** An exact colour keeps its hue, at a lightness that the stylesheet keeps readable. */
function lookOf({ fore, back: background, decorations }: Pen): Look | null {
  const back = decorations.includes(REVERSE) ? (fore ?? paletteColour(7)) : background;
  const colour = back ? 'back' : fore && (fore.startsWith('var') ? 'named' : 'exact');
  const classes = [...decorations.map((code) => DECORATIONS[code]), colour].filter(Boolean);
  if (!classes.length) return null;
  return { className: classes.map((name) => `ansi-${name}`).join(' '), style: { '--ansi': back ?? fore ?? 'inherit' } };
}

/** Terminal output as lines of plain text with their colours. Other control codes are dropped. */
export function terminalLines(output: string): Line[] {
  const text = withColoursOnly(output);
  if (!text.includes('\x1b')) return linesOf(text).map((line) => ({ text: line }));
  let line: Required<Pick<Line, 'text' | 'stretches'>> = { text: '', stretches: [] };
  const lines = [line];
  let pen: Pen = { decorations: [] };
  // Text and the parameters of a code take turns.
  for (const [position, part] of text.split(/\x1b\[([\d;:]*)m/).entries()) {
    if (position % 2) {
      pen = penAfter(pen, part);
      continue;
    }
    const look = lookOf(pen);
    part.split('\n').forEach((piece, index) => {
      if (index > 0) {
        line = { text: '', stretches: [] };
        lines.push(line);
      }
      if (look && piece)
        line.stretches.push({ start: line.text.length, end: line.text.length + piece.length, ...look });
      line.text += piece;
    });
  }
  if (line.text === '') lines.pop();
  return lines;
}
