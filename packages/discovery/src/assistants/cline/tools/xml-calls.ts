import type { Fields } from '@vibe-replay/model';
import { TOOL_NAMES } from './tools.ts';

export type Piece = { type: 'reply' | 'thinking'; text: string } | { type: 'call'; name: string; input: Fields };

const MAX_ARGUMENTS = 50;
/** Arguments whose leading spaces matter. */
const FILE_TEXT = /^(?:content|diff|search|replace|(?:old|new)_str(?:ing)?)$/;

/** Values are not escaped, so each runs to the last closing tag of its name. */
function argumentsIn(body: string): Fields {
  const opening = /<(\w+)>/g;
  const entries: [string, string][] = [];
  for (let match = opening.exec(body); match && entries.length < MAX_ARGUMENTS; match = opening.exec(body)) {
    const [, name = ''] = match;
    const closing = body.lastIndexOf(`</${name}>`);
    const end = closing < opening.lastIndex ? body.length : closing;
    const value = body.slice(opening.lastIndex, end);
    entries.push([name, FILE_TEXT.test(name) ? value.replace(/^\r?\n/, '') : value.trim()]);
    opening.lastIndex = end;
  }
  return Object.fromEntries(entries);
}

const CALL = `<(${TOOL_NAMES.join('|')})>(?=\\s*<)`;
const THOUGHT = '(?<=^|\\n)<(think(?:ing)?)>';

/** The text between elements, and each element's name and body. One that is never closed was cut off. */
function split(text: string, pattern: string): { tag?: string; text: string }[] {
  const opening = new RegExp(pattern, 'g');
  const parts: { tag?: string; text: string }[] = [];
  let position = 0;
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    const closing = `</${match[1]}>`;
    const end = text.indexOf(closing, opening.lastIndex);
    parts.push(
      { text: text.slice(position, match.index) },
      { tag: match[1], text: text.slice(opening.lastIndex, end < 0 ? undefined : end) },
    );
    position = opening.lastIndex = end < 0 ? text.length : end + closing.length;
  }
  return [...parts, { text: text.slice(position) }];
}

/** Splits the model's text into words, thoughts and the calls that it wrote as tags. */
export function piecesOf(text: string, hasXmlCalls: boolean): Piece[] {
  return (hasXmlCalls ? split(text, CALL) : [{ text }]).flatMap(({ tag, text }): Piece[] =>
    tag
      ? [{ type: 'call', name: tag, input: argumentsIn(text) }]
      : split(text, THOUGHT).map((part) => ({ type: part.tag ? 'thinking' : 'reply', text: part.text })),
  );
}
