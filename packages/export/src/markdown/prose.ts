import { Marked, type MarkedToken, type Token, type Tokens } from 'marked';
import { cellCode, cleanText, code, type Escape, fence, inert, link, linked, quoted, row } from './text.ts';

/** Longer text is a pasted log rather than prose, and some patterns take the lexer quadratic time. */
const MAX_LENGTH = 30_000;
const MAX_DEPTH = 12;
/** The document's own headings take the levels above. */
const HEADING_OFFSET = 3;
const MARKS = { strong: '**', em: '*', del: '~~' };
const ALIGNMENTS = { left: ':--', center: ':-:', right: '--:' };

/** To this parser HTML is text, and so is a link definition, which would reach into other messages. */
const none = (): undefined => undefined;
const parser = new Marked({ tokenizer: { html: none, tag: none, def: none } });

function inline(tokens: Token[], escapeText: Escape, inside: 'cell' | 'link' | null = null): string {
  const text = (raw: string): string => (inside === 'link' ? escapeText(raw) : linked(raw, escapeText));
  const write = (token: MarkedToken, index: number): string => {
    switch (token.type) {
      case 'strong':
      case 'em':
      case 'del': {
        // A star inside a word is a product or a glob, and one tilde means "about" or a home folder.
        const isLiteral = token.type === 'del' ? !token.raw.startsWith('~~') : /\w$/.test(tokens[index - 1]?.raw ?? '');
        if (isLiteral) return text(token.raw);
        return MARKS[token.type] + inline(token.tokens, escapeText, inside) + MARKS[token.type];
      }
      case 'codespan':
        if (inside === 'link') return `<code>${escapeText(token.text)}</code>`;
        return inside ? cellCode(token.text, escapeText) : code(token.text);
      case 'link':
      case 'image': {
        if (inside === 'link' || token.title || !/^!?\[/.test(token.raw)) return text(token.raw);
        const label = token.type === 'link' ? inline(token.tokens, escapeText, 'link') : escapeText(token.text);
        return link(token.type === 'image' ? `Image: ${label}`.trim() : label, token.href, escapeText);
      }
      case 'br':
        return '\n';
      case 'checkbox':
        return '';
      default:
        return text(token.raw);
    }
  };
  return (tokens as MarkedToken[]).map(write).join('');
}

function table({ header, align, rows, raw }: Tokens.Table, escapeText: Escape): string {
  // The lexer drops the cells that a row has beyond the header's.
  const cellsIn = (line: string): number => line.replace(/^\s*\||\|\s*$|\\\|/g, '').split('|').length;
  if (raw.split('\n').some((line) => cellsIn(line) > header.length)) return fence(raw.trim());
  const cells = (line: Tokens.TableCell[]): string => row(line.map(({ tokens }) => inline(tokens, escapeText, 'cell')));
  return [cells(header), row(align.map((side) => (side ? ALIGNMENTS[side] : '---'))), ...rows.map(cells)].join('\n');
}

function block(token: MarkedToken, escapeText: Escape, depth: number): string {
  if (depth > MAX_DEPTH) return fence(token.raw);
  switch (token.type) {
    case 'space':
    case 'checkbox':
      return '';
    case 'hr':
      return '___';
    case 'code':
      return fence(token.text, token.lang?.split(/\s/)[0]);
    case 'heading': {
      const title = inline(token.tokens, escapeText).replaceAll('\n', ' ');
      return `${'#'.repeat(Math.min(6, token.depth + HEADING_OFFSET))} ${title}`;
    }
    case 'blockquote':
      return quoted(allBlocks(token.tokens, escapeText, depth + 1));
    case 'table':
      return table(token, escapeText);
    case 'list':
      return token.items
        .map((item) => {
          const marker = token.ordered ? `${Number.parseInt(item.raw, 10) || 0}. ` : '- ';
          const box = item.task ? (item.checked ? '[x] ' : '[ ] ') : '';
          const body = allBlocks(item.tokens, escapeText, depth + 1) || '&nbsp;';
          return marker + box + body.replace(/\n(?!\n)/g, `\n${' '.repeat(marker.length)}`);
        })
        .join(token.loose ? '\n\n' : '\n');
    default:
      // Line ends and indentation are kept as they were typed.
      return inline(('tokens' in token && token.tokens) || [token], escapeText)
        .trim()
        .replace(/\n+([ \t]*)/g, (_, indent: string) => `  \n${'&nbsp;'.repeat(indent.length)}`);
  }
}

function allBlocks(tokens: Token[], escapeText: Escape, depth: number): string {
  let all = '';
  tokens.forEach((token, index) => {
    const text = block(token as MarkedToken, escapeText, depth);
    const isTight = tokens[index - 1]?.type === 'text' && token.type === 'list' && /^(?:-|1\.) /.test(text);
    if (text) all += (all && (isTight ? '\n' : '\n\n')) + text;
  });
  return all;
}

/** A message's Markdown, written afresh from its parse, so that all it opens is closed and none of it is HTML. */
export function prose(source: string, escapeText: Escape = inert): string {
  const text = cleanText(source);
  if (text.length > MAX_LENGTH) return fence(text);
  try {
    return allBlocks(parser.lexer(text), escapeText, 0);
  } catch {
    // Thousands of nested quotes overflow the lexer's stack.
    return fence(text);
  }
}
