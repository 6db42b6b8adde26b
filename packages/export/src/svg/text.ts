import { baseName, escapeHtml, oneLine } from '@vibe-replay/model';
import columnsOf from 'fast-string-width';

export interface Font {
  size: number;
  isMono?: boolean;
}

/** More than any line holds, but for marks that take no room. */
const LINE_LENGTH = 140;
/** What XML forbids and `oneLine` keeps, and the marks that would reverse the text beside them. */
const UNFIT = /[\p{Cs}\ufffe\uffff\u202a-\u202e\u2066-\u2069]/gu;

export const xml = (text: string): string => escapeHtml(text.replace(UNFIT, '\ufffd'));

/** In ems. The reader's font is unknown, so this errs on the wide side. */
function emsOf(char: string, isMono = false): number {
  if (char > '\u02ff') return isMono && columnsOf(char) === 1 ? 0.62 : ([0, 0.7, 1.15][columnsOf(char)] ?? 1.15);
  if (isMono) return 0.61;
  if (/[ijl.,:;'|!Ift r()/-]/.test(char)) return 0.35;
  return /[mwMW@%]/.test(char) ? 0.95 : /[A-Z]/.test(char) ? 0.72 : 0.6;
}

export const widthOf = (text: string, { size, isMono }: Font): number =>
  [...text].reduce((sum, char) => sum + emsOf(char, isMono) * size, 0);

/** At most `count` lines of `width` pixels, with an ellipsis where there was more. */
export function wrap(text: string, width: number, font: Font, count: number): string[] {
  const lines: string[] = [];
  let rest = oneLine(text, LINE_LENGTH * count);
  while (rest && lines.length < count) {
    let line = '';
    let room = width - font.size;
    for (const char of rest) {
      room -= widthOf(char, font);
      if (room < 0) break;
      line += char;
    }
    const isCut = line !== rest;
    if (isCut && !font.isMono) line = line.replace(/ \S{0,16}$/, '');
    rest = rest.slice(line.length).trimStart();
    lines.push(isCut && lines.length === count - 1 ? `${line}…` : line);
  }
  return lines;
}

export const fit = (text: string, width: number, font: Font): string => wrap(text, width, font, 1)[0] ?? '';

export const fitPath = (path: string, width: number, font: Font): string =>
  fit(widthOf(path, font) > width - font.size && baseName(path) !== path ? `…/${baseName(path)}` : path, width, font);

/** As `wrap`, but each line of the text starts a line, so that a list stays a list. */
export function wrapLines(text: string, width: number, font: Font, count: number): string[] {
  const paragraphs = text.split('\n').filter((line) => line.trim());
  const lines = paragraphs.slice(0, count + 1).flatMap((line) => wrap(line, width, font, count + 1));
  return lines.length > count ? [...lines.slice(0, count - 1), `${lines[count - 1]?.replace(/[.:…]$/, '')}…`] : lines;
}

/** A message without the marks that would have been formatting. */
export const withoutMarkdown = (text: string): string =>
  text
    .slice(0, 3000)
    .replace(/^ *(?:```.*|[|: -]{3,})$/gm, '')
    .replace(/^#{1,6} +(.*?):?$/gm, '$1:')
    .replace(/^ *[-*] +/gm, '· ')
    .replace(/!?\[([^[\]]*)\]\([^()]*\)/g, '$1')
    .replace(/\*\*|`/g, '');
