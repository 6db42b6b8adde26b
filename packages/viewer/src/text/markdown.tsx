import { plainText } from '@vibe-replay/model';
import { languageOfFence } from '@vibe-replay/replay-file';
import { Lexer, type MarkedToken, type Token, type Tokens } from 'marked';
import type { ComponentChildren, JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { Code, Output } from './lines.tsx';
import { ExternalLink, isSafeUrl } from './link.tsx';

/** Longer text is a pasted log rather than prose, and some patterns take the lexer quadratic time. */
const MAX_MARKDOWN_LENGTH = 30_000;
const MAX_DEPTH = 24;
/** A fence this short is part of the prose, and is not cut to its head and tail. */
const WHOLE_FENCE_LENGTH = 6000;

function table(token: Tokens.Table, render: (tokens: Token[]) => ComponentChildren): JSX.Element {
  // The lexer drops the cells that a row has beyond the header's.
  const cellsIn = (row: string): number =>
    row
      .trim()
      .replace(/^\||\|$|\\\|/g, '')
      .split('|').length;
  if (!token.rows.length || token.raw.split('\n').some((row) => cellsIn(row) > token.header.length))
    return <p>{token.raw.trim()}</p>;
  const align = (column: number) => ({ textAlign: token.align[column] ?? 'start' });
  return (
    <table>
      <thead>
        <tr>
          {token.header.map((cell, column) =>
            cell.text ? (
              <th key={column} style={align(column)}>
                {render(cell.tokens)}
              </th>
            ) : (
              <td key={column} />
            ),
          )}
        </tr>
      </thead>
      <tbody>
        {token.rows.map((row, index) => (
          <tr key={index}>
            {row.map((cell, column) => (
              <td key={column} data-label={token.header[column]?.text.replace(/[*`]/g, '')} style={align(column)}>
                {render(cell.tokens)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** Whatever has no element of its own here, raw HTML above all, is shown as it was written. */
function element(token: MarkedToken, depth: number): ComponentChildren {
  if (depth > MAX_DEPTH) return token.raw;
  const render = (tokens: Token[]): ComponentChildren =>
    tokens.map((child, index) => {
      // A star inside a word is a product or a glob.
      const isInWord = child.type === 'em' && /\w$/.test(tokens[index - 1]?.raw ?? '');
      return isInWord ? child.raw : element(child as MarkedToken, depth + 1);
    });
  switch (token.type) {
    case 'space':
      return null;
    case 'paragraph':
      return <p>{render(token.tokens)}</p>;
    case 'heading':
      return <p class={`heading level-${token.depth}`}>{render(token.tokens)}</p>;
    case 'blockquote':
      return <blockquote>{render(token.tokens)}</blockquote>;
    case 'code': {
      const language = languageOfFence(token.lang ?? '');
      const label = token.lang && (!language || /[\s./:]/.test(token.lang)) && !/^(?:te?xt|plain)/.test(token.lang);
      return (
        <>
          {label && <p class="caption">{token.lang}</p>}
          <Code code={token.text} language={language} whole={token.text.length < WHOLE_FENCE_LENGTH} />
        </>
      );
    }
    case 'list': {
      // Items keep the numbers that they were given, unless all have the same one.
      const numbers = token.items.map((item) => Number.parseInt(item.raw, 10));
      const numberOf = (index: number): number | undefined => (numbers[0] === numbers[1] ? undefined : numbers[index]);
      const items = token.items.map((item, index) => (
        <li key={index} value={token.ordered ? numberOf(index) : undefined}>
          {render(item.tokens)}
        </li>
      ));
      return token.ordered ? <ol start={Number(token.start)}>{items}</ol> : <ul>{items}</ul>;
    }
    case 'checkbox':
      return token.checked ? '☑ ' : '☐ ';
    case 'table':
      return table(token, render);
    case 'hr':
      return <hr />;
    case 'html':
      return token.block ? <p>{token.raw.trimEnd()}</p> : token.raw;
    case 'def':
      return <p>{token.raw.trimEnd()}</p>;
    case 'text':
      return token.tokens ? render(token.tokens) : token.raw;
    case 'codespan':
      return <code>{token.text}</code>;
    case 'br':
      return <br />;
    case 'strong':
      // `__init__` is a name, not emphasis.
      return /^__\w+__$/.test(token.raw) ? token.raw : <strong>{render(token.tokens)}</strong>;
    case 'em':
      // Nor is the stretch between two globs or products.
      return /^\*[./),\d]|[/(]\*$/.test(token.raw) ? token.raw : <em>{render(token.tokens)}</em>;
    case 'del':
      // Single tildes are home folders.
      return token.raw.startsWith('~~') ? <del>{render(token.tokens)}</del> : token.raw;
    case 'link':
      if (!token.raw.startsWith('['))
        return isSafeUrl(token.href) ? <ExternalLink url={token.href}>{token.raw}</ExternalLink> : token.raw;
      // A link to a file on the author's machine leads nowhere, and its path would fill the line.
      if (/^~?\/[^/]/.test(token.href) && token.text && !token.title)
        return <span title={token.href}>{render(token.tokens)}</span>;
      if (!isSafeUrl(token.href) || token.title || !token.text) return token.raw;
      return <ExternalLink url={token.href}>{render(token.tokens)}</ExternalLink>;
    case 'image':
      // Never fetched: a remote image would tell its host who is reading.
      return isSafeUrl(token.href) ? <ExternalLink url={token.href}>{token.raw}</ExternalLink> : token.raw;
    default:
      // Escapes too: in `C:\app\.env` the backslash is the user's.
      return token.raw;
  }
}

const FENCE = /^( {0,3}(?:```|~~~).*\n[\s\S]*?\n {0,3}(?:```+|~~~+)[ \t]*)$/m;

/** People type code, globs and lists of their own, so only code and links are picked out of what they typed. */
function typedElements(text: string): ComponentChildren[] {
  const isPicked = ({ type, raw }: Token): boolean =>
    type === 'codespan' || type === 'image' || (type === 'link' && !raw.startsWith('['));
  return text.split(FENCE).map((part, index) => {
    if (index % 2) return Lexer.lex(part).map((token) => element(token as MarkedToken, 0));
    const tokens = Lexer.lexInline(part.trimEnd().replace(/^\n+/, ''));
    return (
      tokens.length > 0 && (
        <p>{tokens.map((token) => (isPicked(token) ? element(token as MarkedToken, 0) : token.raw))}</p>
      )
    );
  });
}

function elementsOf(text: string, typed: boolean): ComponentChildren[] | null {
  if (text.length > MAX_MARKDOWN_LENGTH) return null;
  try {
    const plain = plainText(text);
    return typed ? typedElements(plain) : Lexer.lex(plain).map((token) => element(token as MarkedToken, 0));
  } catch {
    // Thousands of nested quotes overflow the lexer's stack.
    return null;
  }
}

/** Markdown as elements built from its tokens. No session text ever reaches the HTML parser. */
export function Markdown({ text, typed = false }: { text: string; typed?: boolean }): JSX.Element {
  const content = useMemo(() => elementsOf(text, typed), [text, typed]);
  return content ? <div class="prose">{content}</div> : <Output text={text} />;
}

const BLOCKS = [
  '# h\n\n- a\n  - [x] b\n\n1. c\n2. d',
  '**a** *b* _c_ ~~d~~ `e` [f](g) <h> \\i http://j',
  '|a|\n|-|\n|b|\n\n> c\n\n```\nd\n```',
];

/**
 * A browser compiles each of the lexer's patterns on its first uses, for narrow and for wide text,
 * which would add up to 70 ms to an early jump. This does it beforehand, a little at a time.
 */
export async function warmUpMarkdown(): Promise<void> {
  for (const text of BLOCKS.flatMap((block) => [block, block.replace(/\w\b/g, '$&→')])) {
    await new Promise((resolve) => setTimeout(resolve, 20));
    Lexer.lex(`${text}\n\n${text}`);
  }
}
