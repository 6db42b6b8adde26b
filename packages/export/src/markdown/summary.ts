import { oneLine, overviewOf, plural, type Session, statsOf } from '@vibe-replay/model';
import { type Digest, overviewMarkdown } from './overview.ts';
import { blocks, inert } from './text.ts';

/** In bytes, which are never fewer than characters. GitHub takes 65,536, and the rest is for the author's own words. */
const MAX_BYTES = 60_000;
const LINE_LENGTH = 240;
/** Tried in order until the sessions fit. */
const SIZES = [
  { quoteLength: 3000, listLength: 20 },
  { quoteLength: 800, listLength: 8 },
  { quoteLength: 200, listLength: 3 },
];

/** Has no width, and keeps GitHub from recognising the word it is in. */
const JOINER = '\u2060';
const CLOSING =
  /(?<![a-z/])(clo|fi|res)(?=(?:se[sd]?|x(?:e[sd])?|olve[sd]?)[\W_]{1,12}(?:[\w./\\-]{0,140}#\u2060?\d|gh-\u2060?\d|https?\\?:))/gi;

/** Escapes text so that it mentions nobody, and refers to no issue. */
export const quietly = (text: string): string => inert(text.replace(/@|#(?=\d)|\bgh-(?=\d)/gi, `$&${JOINER}`));

/** Keeps a description from closing an issue. In code too, since a squash merge can make it a commit message. */
export const withoutClosingWords = (text: string): string => text.replace(CLOSING, `$1${JOINER}`);

function describe(digest: Digest, size: (typeof SIZES)[number]): string {
  const style = { ...size, lineLength: LINE_LENGTH, heading: '###', escapeText: quietly, step: String };
  const title = `## ${quietly(oneLine(digest.session.title, LINE_LENGTH))}`;
  return `${withoutClosingWords(blocks(title, overviewMarkdown(digest, style)))}\n`;
}

/** As many whole descriptions as fit. */
function fitting(digests: Digest[], size: (typeof SIZES)[number]): string[] {
  const texts: string[] = [];
  let bytes = 0;
  for (const digest of digests) {
    const text = describe(digest, size);
    bytes += Buffer.byteLength(text) + 1;
    if (bytes > MAX_BYTES) break;
    texts.push(text);
  }
  return texts;
}

/** A pull request's description. */
export function exportSummary(sessions: Session[]): string[] {
  const digests = sessions.map((session) => ({ session, overview: overviewOf(session), stats: statsOf(session) }));
  let texts: string[] = [];
  for (const size of SIZES) {
    texts = fitting(digests, size);
    if (texts.length === sessions.length) return [texts.join('\n')];
  }
  const cut = `*${plural(sessions.length - texts.length, 'more session')} left out, to fit a pull request.*\n`;
  return [[...texts, cut].join('\n')];
}
