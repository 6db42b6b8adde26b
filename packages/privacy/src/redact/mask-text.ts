import { flatten, oneLine, plainText, type Session } from '@vibe-replay/model';
import { findThroughColours } from '../rules/colours.ts';
import { MASKS } from '../rules/finding.ts';
import { NO_OWN_RULES, ownFinder } from '../rules/own/own-rules.ts';
import { withMasks } from './redact.ts';
import { eachString, rewriteStrings } from './strings.ts';

const CONTEXT_LENGTH = 40;

/** Masks only these texts in a string. */
export function textMasker(literals: string[]): (text: string) => string {
  const find = ownFinder({ ...NO_OWN_RULES, literals });
  return (text) => withMasks(text, findThroughColours(text, find), () => MASKS.secret);
}

/** Masks only these texts, wherever they stand. No rule is applied. */
export function maskTexts(session: Session, texts: string[]): Session {
  if (!texts.length) return session;
  const masked = rewriteStrings(session, textMasker(texts));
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
function eachStepString(session: Session, read: (text: string, step: string) => void): void {
  for (const event of flatten(session.events)) eachString({ ...event, events: [] }, (text) => read(text, event.step));
}

/** Where `maskTexts` would find a text. */
export function placesOf(session: Session, wanted: string): { steps: string[]; isElsewhere: boolean } {
  const mask = textMasker([wanted]);
  const steps = new Set<string>();
  eachStepString(session, (text, step) => mask(text) !== text && steps.add(step));
  const rest = { ...session, events: [] };
  return { steps: [...steps], isElsewhere: rewriteStrings(rest, mask) !== rest };
}

/** Each distinct mask in a session, with the words around it, at the first step that has it. */
export function masksIn(session: Session): { step: string; context: string }[] {
  const steps = new Map<string, string>();
  eachStepString(session, (text, step) => {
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
