import { isToolCall, type Session, type SessionEvent, withoutMarkup } from '@vibe-replay/model';
import { FILLER, rootOf, VAGUE } from '../search/english.ts';

/** A sentence in which the user tells the assistant to work differently. */
export interface Correction {
  event: SessionEvent;
  text: string;
  /** The roots of the words that say what it is about. */
  terms: string[];
  /** It stands in a prompt that is long enough to be a template. */
  mayBeCanned: boolean;
}

const CORRECTS = new RegExp(
  [
    String.raw`(?:^|[,:;-] |\b(?:please|we|you|and|but|so|to|just) )(?:don['’]?t|do not|never|always|stop \w+ing|avoid|no need)\b`,
    String.raw`\b(?:shouldn['’]?t|should (?:not|never|always)|must (?:not|never|always)|instead of|rather than)\b`,
    String.raw`\bi (?:already |just )?(?:told|asked) you\b|\bi (?:already )?said\b|\byou (?:forgot|keep|should have)\b|\bremember to\b`,
    String.raw`\bwhy (?:did|are|do) you\b|\buse\b.*(?:\bnot\b|\binstead\b)|^no[,.!] +\w+ \w+`,
    '不要|不用|别再|不许|不使用|必须|我说过|ないで|하지 ?마|\\b(?:no uses|nunca|siempre|não use|sempre|jamais|toujours|niemals)\\b|никогда|не надо',
  ].join('|'),
  'i',
);
/** These have the words of a correction, and are none. */
const ONLY_TALKS = /\b(?:don['’]?t|do not) (?:know|think|see|understand|worry|care|mind|have)\b|\bnever ?mind\b/i;
const CUES = new Set('always avoid forgot instead must never rather stop yet now'.split(' '));

/** A longer prompt is a brief or a paste, whose rules are repeated on purpose. */
const LONGEST_PROMPT = 1500;
/** Nobody types more than this twice in the very same words. */
const LONGEST_RETYPED = 200;
/** Sentences are kept whole, as they may have to be masked again for other readers. */
const LONGEST_SENTENCE = 300;

function termsOf(sentence: string): string[] {
  const words = sentence
    .toLowerCase()
    .replace(/\[masked:\w+\]|['’]/g, '')
    .replace(/不要|不用|别再|必须/g, ' ')
    // Unspaced text is compared by pairs of characters.
    .replace(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]+/gu, (run) =>
      [...run].map((_, index) => ` ${run.slice(index, index + 2)} `).join(''),
    )
    .match(/[\p{L}\p{N}]{2,}/gu);
  return [...new Set(words?.filter((word) => ![FILLER, VAGUE, CUES].some((set) => set.has(word))).map(rootOf))];
}

/** What the user typed: a prompt, or the reason for refusing a call. */
function wordsOf(event: SessionEvent): string {
  if (event.type === 'prompt') return event.delegated ? '' : event.text;
  const reason = isToolCall(event) && event.outcome === 'rejected' && event.kind !== 'question' && event.output;
  return (reason && /the user said:\s*(.+)/.exec(reason)?.[1]) || '';
}

/** Only what follows some work of the assistant's can correct it. */
export function correctionsOf({ events }: Session): Correction[] {
  const start = events.findIndex(({ type }) => type === 'reply' || type === 'tool');
  return (start < 0 ? [] : events.slice(start)).flatMap((event) => {
    const words = wordsOf(event);
    if (!words || words.length > LONGEST_PROMPT) return [];
    return words
      .replace(/```[\s\S]*?(?:```|$)|^\s*>.*/gm, '')
      .split(/\n|(?<=[.!?])(?<!\b(?:[Nn]o|e\.g|i\.e)\.) +|(?<=[。！？])/)
      .map((sentence) => sentence.replace(/^\s*(?:[-*•]|\d+[.)])\s+/, '').trim())
      .filter((text) => text.length <= LONGEST_SENTENCE && CORRECTS.test(withoutMarkup(text)) && !ONLY_TALKS.test(text))
      .map((text) => ({ event, text, terms: termsOf(text), mayBeCanned: words.length > LONGEST_RETYPED }))
      .filter(({ terms }) => terms.length);
  });
}
