/**
 * Recorded text enters a brief in only two ways, so it cannot pass for the brief's own words: as a JSON string, or on
 * lines that open with ">". Both shorten, so the text must be masked already.
 */

import { oneLine, shortened, terminalText } from '../text/text.ts';

const LINE_LENGTH = 160;

/** The same characters end a line for some readers and not for others. */
const clean = (text: string, length: number): string =>
  terminalText(
    text
      .trimStart()
      .slice(0, length * 8)
      .replace(/[\u0085\u2028\u2029]/g, '\n'),
  );

export const inline = (text: string, length = LINE_LENGTH): string =>
  JSON.stringify(oneLine(clean(text, length), length));

const prefixed = (text: string): string => `> ${text.trim().replace(/\s*\n/g, '\n').replaceAll('\n', '\n> ')}`;

export const block = (text: string, length: number): string => prefixed(shortened(clean(text, length), length));

/** As `block`, but a long text loses its middle: a request or a report often ends with what matters next. */
export function blockWithEnding(text: string, length: number): string {
  if (text.length <= length) return block(text, length);
  const half = Math.floor(length / 2);
  const ending = text.slice(-half).replace(/^(?:.{0,200}\n|\S{0,40}\s|[\udc00-\udfff])/, '');
  return `${block(text, half)}\n(The middle is left out.)\n${block(ending, half)}`;
}
