import { linesOf, withColoursOnly } from '@vibe-replay/model';
import Anser from 'anser';
import type { Line, Stretch } from './line.ts';

type Look = Pick<Stretch, 'className' | 'style'>;

const NAMES = ['black', 'red', 'green', 'yellow', 'blue', 'magenta', 'cyan', 'white'];

/** The 256-colour palette: sixteen named colours, a cube of 216, then greys. */
function paletteColour(index: number): string {
  if (index < 16) return NAMES[index % 8] ?? '';
  const level = (value: number): number => (value % 6 ? 55 + (value % 6) * 40 : 0);
  const cube = index - 16;
  const parts =
    index > 231 ? Array(3).fill(8 + (index - 232) * 10) : [cube / 36, cube / 6, cube].map(Math.floor).map(level);
  return parts.join(', ');
}

/** Named colours take the theme's own. Others keep their hue, at a lightness that the stylesheet keeps readable. */
function cssColour(name: string | null, exact: string | null): string | null {
  if (!name) return null;
  const palette = /palette-(\d+)/.exec(name)?.[1];
  const colour = name.endsWith('truecolor')
    ? (exact ?? '')
    : palette
      ? paletteColour(Number(palette))
      : name.replace(/^ansi-(bright-)?/, '');
  return NAMES.includes(colour) ? `var(--ansi-${colour})` : /^[\d, ]+$/.test(colour) ? `rgb(${colour})` : null;
}

function lookOf(entry: Anser.AnserJsonEntry): Look | null {
  const fore = cssColour(entry.fg, entry.fg_truecolor);
  const back = cssColour(entry.bg, entry.bg_truecolor);
  const decorations = entry.decorations.filter((name) => ['bold', 'dim', 'italic', 'underline'].includes(name));
  const classes = [...decorations, back ? 'back' : fore && (fore.startsWith('var') ? 'named' : 'exact')].filter(
    Boolean,
  );
  if (!classes.length) return null;
  return { className: classes.map((name) => `ansi-${name}`).join(' '), style: { '--ansi': back ?? fore ?? 'inherit' } };
}

/** Terminal output as lines of plain text with their colours. Other control codes are dropped. */
export function terminalLines(output: string): Line[] {
  const text = withColoursOnly(output);
  if (!text.includes('\x1b')) return linesOf(text).map((line) => ({ text: line }));
  let line: Required<Pick<Line, 'text' | 'stretches'>> = { text: '', stretches: [] };
  const lines = [line];
  // Anser reads only the `;` form of a colour's parameters.
  const normal = text.replace(/\x1b\[[\d;]*:[\d;:]*m/g, (code) => code.replace(/:+/g, ';'));
  for (const entry of Anser.ansiToJson(normal, { use_classes: true, remove_empty: true })) {
    const look = lookOf(entry);
    entry.content.split('\n').forEach((piece, index) => {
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
