import { escapeHtml, oneLine, plainText } from '@vibe-replay/model';

const ADDRESS = /(https?:\/\/[a-z\d][\w.~:/?#@%&=+-]*[\w/=])/i;
/** With whatever else starts a bare link, which would swallow the escapes after it. */
const MARKUP = /[\\*[\]|~$]|(?<![a-z\d])_|_(?![a-z\d])|:(?=\/\/)|(?<=www)\.|[!#]$/gi;
/** GitHub draws these in place of showing them. */
const DRAWN = /^(?:mermaid|math|geojson|topojson|stl|suggestion)$/i;

/** Without control codes, and with the one kind of line end that all parsers agree on. */
export const cleanText = (text: string): string => plainText(text).replace(/[\u2028\u2029]/g, '\n');

export const singleLine = (text: string): string => cleanText(text).replace(/\s+/g, ' ').trim();

/** Text that means nothing to Markdown. */
export const inert = (text: string): string =>
  text
    .replace(MARKUP, '\\$&')
    .replace(/[<`]|&(?=[#\w]|$)/g, (char) => (char === '`' ? '&#96;' : escapeHtml(char)))
    .replace(/^( *)([#>+=-]|:(?=-))/gm, '$1\\$2')
    .replace(/^( *\d+)([.)])(?!\d)/gm, '$1\\$2');

/** Makes session text safe to place among Markdown. */
export type Escape = (text: string) => string;

/** Escapes all but web addresses, which stay links. */
export const linked = (text: string, escapeText: Escape): string =>
  text
    .split(ADDRESS)
    .map((part, index) => (index % 2 ? `<${part}>` : escapeText(part)))
    .join('');

function ticks(text: string, fewest: number): string {
  let count = fewest;
  for (const [run] of text.matchAll(/`+/g)) count = Math.max(count, run.length + 1);
  return '`'.repeat(count);
}

export function code(text: string): string {
  const line = singleLine(text);
  const mark = ticks(line, 1);
  return line && (line.includes('`') ? `${mark} ${line} ${mark}` : mark + line + mark);
}

/** A table splits its cells before it reads code spans. */
export const cellCode = (text: string, escapeText: Escape): string =>
  text.includes('|') ? `<code>${escapeText(singleLine(text))}</code>` : code(text);

export function fence(source: string, language = ''): string {
  const text = cleanText(source);
  const mark = ticks(text, 3);
  const name = /^[\w+#-]{1,20}$/.test(language) && !DRAWN.test(language) ? language : '';
  return `${mark}${name}\n${text}${text.endsWith('\n') ? '' : '\n'}${mark}`;
}

/** Any other scheme is shown, not linked. */
export function link(label: string, url: string, escapeText: Escape): string {
  if (!/^(?:https?:\/\/|mailto:)/i.test(url)) return `${label} ${escapeText(`(${singleLine(url)})`)}`;
  const target = url.replace(/[\0- ()<>\\|`"[\]]/g, (char) => `%${char.charCodeAt(0).toString(16).padStart(2, '0')}`);
  return `[${label || escapeText(oneLine(url, 200))}](${target.replace(/\s/g, encodeURIComponent)})`;
}

export const quoted = (markdown: string): string => `> ${markdown.replaceAll('\n', '\n> ')}`;

export const row = (cells: (string | number)[]): string => `| ${cells.join(' | ')} |`;

type Part = string | false | 0 | null | undefined;
export const blocks = (...parts: Part[]): string => parts.filter(Boolean).join('\n\n');
export const dotted = (...parts: Part[]): string => parts.filter(Boolean).join(' · ');
