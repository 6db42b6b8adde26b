import { escapeRegExp, flatten, oneLine, plainText, type Session } from '@vibe-replay/model';
import { findThroughColours } from './colours.ts';
import { eachMatch, MASKS, secretAt } from './finding.ts';
import { type Rewrite, rewriteStrings } from './strings.ts';

/** Of several lines, a brace or a short keyword says nothing, and stands all over any code. */
const SHORTEST_LINE = 4;
const CONTEXT_LENGTH = 40;

/** Masks texts in any case. Each line is sought by itself, since a diff puts a sign between them. */
function masker(texts: string[]): (text: string) => string {
  const lines = texts.flatMap((text) => {
    const all = text.split('\n').map((line) => line.trim());
    return all.filter((line) => line.length >= (all.length > 1 ? SHORTEST_LINE : 1));
  });
  const pattern = new RegExp(
    lines
      .sort((a, b) => b.length - a.length)
      .map(escapeRegExp)
      .join('|') || '(?!)',
    'gi',
  );
  return (text) =>
    findThroughColours(text, (plain, found) =>
      eachMatch(plain, pattern, ({ 0: match, index }) => void found.push(secretAt(index, match.length, 'Chosen text'))),
    ).reduceRight((masked, { start, end }) => masked.slice(0, start) + MASKS.secret + masked.slice(end), text);
}

/** Masks only these texts, wherever they stand. No rule is applied. */
export function maskTexts(session: Session, texts: string[]): Session {
  if (!texts.length) return session;
  const masked = rewriteStrings(session, masker(texts));
  const changes = masked.changes.map((change, index) =>
    change === session.changes[index] ? change : { ...change, masked: true },
  );
  return {
    ...masked,
    changes,
    masked: session.masked && { ...session.masked, secrets: session.masked.secrets + texts.length },
  };
}

/** Visits the strings of each event, without those of the events in it. */
function eachString(session: Session, visit: (text: string, step: string) => void): void {
  for (const event of flatten(session.events)) {
    const look: Rewrite = (text) => {
      visit(text, event.step);
      return text;
    };
    rewriteStrings('events' in event ? { ...event, events: [] } : event, look);
  }
}

/** Where `maskTexts` would find a text. */
export function placesOf(session: Session, wanted: string): { steps: string[]; isElsewhere: boolean } {
  const mask = masker([wanted]);
  const steps = new Set<string>();
  eachString(session, (text, step) => mask(text) !== text && steps.add(step));
  const rest = { ...session, events: [] };
  return { steps: [...steps], isElsewhere: rewriteStrings(rest, mask) !== rest };
}

/** Each distinct mask in a session, with the words around it, at the first step that has it. */
export function masksIn(session: Session): { step: string; context: string }[] {
  const steps = new Map<string, string>();
  eachString(session, (text, step) => {
    for (const line of text.includes('[masked:') ? plainText(text).split('\n') : []) {
      for (const { 0: mask, index } of line.matchAll(/\[masked:\w+\]/g)) {
        const context = oneLine(
          line.slice(Math.max(0, index - CONTEXT_LENGTH), index + mask.length + CONTEXT_LENGTH / 2),
          200,
        );
        if (!steps.has(context)) steps.set(context, step);
      }
    }
  });
  return [...steps].map(([context, step]) => ({ step, context }));
}
