import { withoutMarkup } from '@vibe-replay/model';
import type { ParsedQuery, Term } from './query.ts';
import { withoutAccents } from './words.ts';

export interface Excerpt {
  text: string;
  /** Where the query's words stand in `text`. */
  marks: [start: number, end: number][];
}

const LENGTH = 220;
const LEAD = 60;
const MOST_MATCHES = 200;

const FENCE = /^ *(?:```|~~~).*$/m;
const TABLE_RULE = /^ *\|[ |:-]+$/;
/** `withoutMarkup` reads no more than this. */
const LONGEST_LINE = 2000;

const opensWord = (text: string, index: number): boolean =>
  !/[a-z]/i.test(text[index - 1] ?? '') || !/[a-z]/.test(text[index] ?? '');

interface Match {
  term: Term;
  start: number;
  end: number;
  /** Whether the word ends where the match does. */
  isWhole: boolean;
}

export function matchesIn(text: string, terms: Term[]): Match[] {
  const plain = withoutAccents(text);
  const matches = terms.flatMap((term) => {
    const found: Match[] = [];
    for (const { index: start, 0: match } of plain.matchAll(term.pattern)) {
      const end = start + match.length;
      const isWhole = opensWord(plain, end);
      if (opensWord(plain, start) && (isWhole || term.isOpen)) found.push({ term, start, end, isWhole });
      if (found.length >= MOST_MATCHES) break;
    }
    return found;
  });
  return matches.sort((a, b) => a.start - b.start);
}

/** A list keeps its dashes, which set its items apart on one line. */
function plainLine(line: string): string {
  if (line.length > LONGEST_LINE) return line;
  return TABLE_RULE.test(line) ? '' : (/^ *[-*] +\S/.test(line) ? '- ' : '') + withoutMarkup(line);
}

/** Like `excerptOf`, without Markdown outside code blocks. It stays if a term is only there, as in a link's address. */
export function excerptOfProse(markdown: string, query: ParsedQuery): Excerpt {
  const { terms } = query;
  const plain = markdown
    .split(FENCE)
    .map((part, index) => (index % 2 ? part : part.replace(/.+/g, plainLine)))
    .join('');
  const termsIn = (text: string): number => new Set(matchesIn(text, terms).map(({ term }) => term)).size;
  const inPlain = termsIn(plain);
  return excerptOf(inPlain < terms.length && inPlain < termsIn(markdown) ? markdown : plain, query);
}

/** One line around the place that has the query word for word, or else most of its terms. */
export function excerptOf(original: string, { terms, verbatim }: ParsedQuery): Excerpt {
  let whole = original;
  let matches = matchesIn(whole, terms);
  if (!matches.length) {
    // The index takes full-width letters and separate accents for their usual forms.
    whole = whole.normalize('NFKC');
    matches = matchesIn(whole, terms);
  }
  const variety = matches.map(
    ({ start }, index) =>
      new Set(matches.slice(index, index + 30).flatMap((next) => (next.end <= start + LENGTH - LEAD ? next.term : [])))
        .size,
  );
  const at = verbatim?.pattern.exec(whole)?.index ?? matches[variety.indexOf(Math.max(...variety))]?.start ?? 0;
  const from = Math.max(0, Math.min(at - LEAD, whole.length - LENGTH));
  let text = whole.slice(from, from + LENGTH).toWellFormed();
  if (from > 0)
    text = `…${text
      .slice(0, at - from)
      .replace(/^\S{0,20}\s/, '')
      .trimStart()}${text.slice(at - from)}`;
  if (from + LENGTH < whole.length) text = `${text.replace(/\s\S{0,20}$/, '')}…`;
  text = text.replace(/\s+/g, ' ').trim();
  const marks: Excerpt['marks'] = [];
  for (const { start, end } of matchesIn(text, terms)) if (start >= (marks.at(-1)?.[1] ?? 0)) marks.push([start, end]);
  return { text, marks };
}
