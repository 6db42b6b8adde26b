import { plainText } from '../text/text.ts';

/** Whatever a prompt is, its start shows it. This also bounds the work on a pasted log. */
const READ_LENGTH = 2000;

/** Scripts that are written without spaces. Two characters count as a word. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}`;
const WORD = new RegExp(String.raw`[${UNSPACED}]{1,2}|(?:(?![${UNSPACED}])[\p{L}\p{N}\p{M}'’])+`, 'gu');
const TERM = new RegExp(String.raw`(?=([${UNSPACED}]{2}))|((?:(?![${UNSPACED}])[\p{L}\p{M}]){4,})`, 'gu');

export const wordCount = (text: string): number => text.slice(0, READ_LENGTH).match(WORD)?.length ?? 0;

const termsOf = (text: string): string[] =>
  [...text.slice(0, READ_LENGTH).toLowerCase().matchAll(TERM)].map(([, pair, word]) => pair ?? word ?? '');

/** Long enough to be a term, and too common to tie two texts together. */
const COMMON = new Set(
  `about also could does first from have here into just like make more need only please should some than that their
   them then there these they this those want were what when where which will with would your`.split(/\s+/),
);

export function sharedTerms(one: string, other: string): number {
  const terms = new Set(termsOf(one));
  return new Set(termsOf(other).filter((term) => terms.has(term) && !COMMON.has(term))).size;
}

/** Whether a text points at its subject and does not name it, as in "can we fix this?". */
export const onlyPoints = (text: string): boolean => /\b(?:this|that|it|here)\b/i.test(text) && !sharesTerm(text, text);

/** Whether a text has most of an earlier one's terms. */
export const restates = (text: string, earlier: string): boolean =>
  sharedTerms(text, earlier) * 2 > sharedTerms(earlier, earlier);

export const sharesTerm = (one: string, other: string): boolean => sharedTerms(one, other) > 0;

/** Text without Markdown, tags or a client's stand-ins for attachments. Lines are kept. Redact before calling this. */
export function withoutMarkup(text: string): string {
  return plainText(text.trimStart().slice(0, READ_LENGTH))
    .replace(/^ *(?:```|~~~).*$|^ *[-*_=]{3,} *$/gm, '')
    .replace(/\[(?:Image|Pasted text) #\d+[^\]\n]{0,30}\]/g, '')
    .replace(/!?\[([^[\]\n]{1,200})\]\([^()\n]{1,500}\)/g, '$1')
    .replace(/^ *<\/?[a-z][\w-]*(?: [^<>\n]*)?>|<\/[a-z][\w-]*> *$/gm, (tag) =>
      // A tag that is never closed is something that the user speaks of.
      tag.includes('</') || text.includes(`</${/[\w-]+/.exec(tag)?.[0]}>`) ? '' : tag,
    )
    .replace(/^ *(?:#{1,6}|[-*>❯•]) +/gm, '')
    .replace(
      /`([^`\n]+)`|\*\*(?=[^\s/])([^*\n]+)\*\*|(?<![\w*/.])\*(\p{L}[^*\n]*)(?<=\S)\*(?![\w*])/gu,
      (_, code, ...stressed) => code ?? (stressed[0] ?? stressed[1]).replaceAll('`', ''),
    )
    .trim();
}

// Structure decides first. These lists only add the commonest ways to agree, and to say "go on".
const ASSENT = [
  "y|yes|yep|yup|yeah|no|nope|nah?|ok|okay|sure|right|exactly|agreed|approved?|lgtm|both|great|perfect|thanks|thank you|sorry|hi|hello|hey|(?:th(?:is|at|e[sy]e?|ose) (?:\\w+ )?)?(?:look|sound)s? good(?: to me)?|go ahead|go for it|do it|let['’]?s (?:go|do (?:it|this|that))|option \\w",
  'sí|sim|oui|ja|да|vale|dale|d’accord|네|はい|好的?|是的?|可以|行|对|确认|同意',
].join('|');
const GO_ON = [
  'continue|proceed|go on|carry on|keep going|retry|try again|next|done|implement (?:it|th(?:e|at|is) plan)|with the implementation',
  'continúa|continuar?|continuez|weiter|продолжай|계속|続けて|继续(?:执行)?',
].join('|');
const DELIVER = 'commits?|push|rebase|merge|ship|prs?|pull request|提交|推送';
const FILLER = 'please|now|and|then|it|this|that|the|a|all|changes|can you|create|open|update|吧';

const whole = (words: string): string => String.raw`(?<![a-z\d])(?:${words})(?![a-z\d'’à-ÿа-я-])`;
const EMPTY_WORDS = new RegExp(whole([ASSENT, GO_ON, DELIVER, FILLER].join('|')), 'gi');
const DELIVERY_WORD = new RegExp(whole(DELIVER), 'i');
/** "No tests run" and "Right sidebar is empty" are not answers, so most words need a mark after them. */
const OPENING_ASSENT = new RegExp(
  String.raw`^(?:(?:${ASSENT})\s*(?:[,.!:，。！]|[-–—] )\s*|(?:yes|yep|yup|yeah|ok|okay)\s+)+`,
  'i',
);

/** Whether a text names no work of its own: "yes", "go ahead", "commit and push this", "2". */
export const isBare = (text: string): boolean =>
  text.length < 80 && !/\p{L}{2}|\p{sc=Han}/u.test(text.replace(EMPTY_WORDS, ''));

export const opensBare = (text: string): boolean => /^\p{L}/u.test(text) && isBare(text.split('. ', 1).join());

export const speaksOfDelivery = (text: string): boolean => DELIVERY_WORD.test(text);

/** As "create a commit for this" does, and "stop signing all my commits" does not. */
export const opensWithDelivery = (text: string): boolean =>
  !isQuestion(text) && speaksOfDelivery(text.split(' ', 4).join(' '));

export const opensWithAssent = (text: string): boolean =>
  OPENING_ASSENT.test(text) || /^let['’]?s go (?:for|with)\b/i.test(text);

export const withoutAssent = (text: string): string => text.replace(OPENING_ASSENT, '');

/** A question mark that ends a sentence, and is not part of an address or of code. */
const QUESTION_MARK = /[?؟][)"”*_]*(?:\s|$)|？/;

export const hasQuestion = (text: string): boolean => QUESTION_MARK.test(text);

export const isQuestion = (text: string): boolean => /[?？؟吗]$/.test(text.trimEnd());

/** Claude Code opens the session for an approved plan with these words, which are not the user's. */
export const withoutPlanPreface = (text: string): string =>
  text.replace(/^Implement the following plan:\s+(?:(# )Plan: *|(?=#))/, '$1');

const PASTED_LINES = 6;
/** Words, with none of the signs that code and logs have. */
const isTyped = (line: string, fewest: number): boolean =>
  /^\p{L}[^{}<>=|\\$\t/]*$/u.test(line) && line.split(' ').length >= fewest;

/** The last line of a prompt that opens with a pasted log or page, if that line is the user's own. */
export function wordsAfterPaste(text: string): string | null {
  const lines = text.split('\n').flatMap((line) => line.trim() || []);
  const [first = '', last = ''] = [lines[0], lines.at(-1)?.slice(0, READ_LENGTH)];
  if (lines.length < PASTED_LINES || isTyped(first, 6) || !isTyped(last, 4) || /^at |[;)]$|:|\d[.\d]/.test(last))
    return null;
  // Headings and lists make it a document, all of which is the user's.
  return lines.filter((line) => /^(?:#+|[-*]|\d+[.)]) /.test(line)).length < 2 ? last : null;
}
