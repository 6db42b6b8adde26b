// Decides how far to look for a term. The more common it is, the less it says, and the less is done to find it.
import { sum } from '@vibe-replay/model';
import { KINDS, type Kind } from './documents.ts';
import { count, note, spot } from './matches.ts';
import type { Form, Term } from './query.ts';
import type { Scope, Stretch } from './scope.ts';
import { Evidence } from './weights.ts';

/** A term that this many documents have counts once in a text, and finds neither longer words nor its rare forms. */
export const COMMON = 3000;
/**
 * A term that this many texts have, and no fewer than this share of the documents, is in the work of most turns.
 * So it is looked for only in the talk.
 */
export const EVERYDAY = { texts: 5000, share: 0.1 };
/** No shortcut is taken unless it finds this many documents, in all and for each hit that is wanted. */
const ENOUGH = { inAll: 200, perHit: 10 };

/** The ways to find one term. A shortcut gives null where it does not apply, or finds fewer than `least` documents. */
class Lookup {
  /** The form that was typed, and those that are frequent or of several words. */
  readonly usualForms: Form[];
  readonly isEveryday: boolean;
  /** About how many texts of the scope's segments have the term. */
  private readonly frequency: number;

  constructor(
    private readonly scope: Scope,
    readonly term: Term,
    private readonly kinds: readonly Kind[] = KINDS,
  ) {
    const whole = term.forms.filter(({ isPrefix }) => !isPrefix);
    const frequencies = whole.map(({ words: [word = '', next] }) =>
      next ? 0 : sum(scope.parts.map(({ segment }) => segment.frequencyOf(word))),
    );
    this.usualForms = whole.filter(({ words }, index) => !index || words.length > 1 || frequencies[index]);
    this.frequency = sum(frequencies);
    this.isEveryday = this.frequency >= Math.max(EVERYDAY.texts, EVERYDAY.share * scope.documents);
  }

  private spotted(isTalkOnly: boolean, least: number): Evidence | null {
    const evidence = new Evidence(this.scope.documents, this.kinds, isTalkOnly);
    for (const part of this.scope.parts) spot(evidence, part, this.usualForms);
    return evidence.numbers.length >= least ? evidence : null;
  }

  ifEveryday(least: number): Evidence | null {
    return this.isEveryday ? this.spotted(true, least) : null;
  }

  ifCommon(least = 0): Evidence | null {
    const enough = Math.max(COMMON, least);
    return Math.min(this.scope.searched, this.frequency) >= enough ? this.spotted(false, enough) : null;
  }

  inFull(): Evidence {
    const evidence = new Evidence(this.scope.documents, this.kinds);
    for (const part of this.scope.parts) count(evidence, part, this.term.forms);
    return evidence;
  }
}

/** The talk that has all of several everyday terms in one text. Null if that is fewer than `least` documents. */
function ifAllEveryday(scope: Scope, lookups: Lookup[], least: number): Evidence | null {
  if (lookups.length < 2 || !lookups.every(({ isEveryday }) => isEveryday)) return null;
  const evidence = new Evidence(scope.documents, KINDS, true);
  const forms = lookups.map(({ usualForms }) => usualForms);
  for (const { words } of forms.flat()) evidence.endings.add(words.at(-1));
  for (const part of scope.parts)
    for (const text of part.segment.textsWith(forms, true)) note(evidence, part, text, 1, 1);
  return evidence.numbers.length >= least ? evidence : null;
}

/** Evidence of each term, enough for the best `hits`. */
export function evidenceForBest(scope: Scope, terms: Term[], hits: number): Evidence[] {
  const least = Math.max(ENOUGH.inAll, hits * ENOUGH.perHit);
  const lookups = terms.map((term) => new Lookup(scope, term));
  const together = ifAllEveryday(scope, lookups, least);
  return lookups.map((lookup) => {
    // A quoted word must be in every hit, also in one that the other words find in the work.
    const mayBeTalkOnly = !lookup.term.isRequired || terms.length === 1;
    return together ?? (mayBeTalkOnly ? lookup.ifEveryday(least) : null) ?? lookup.ifCommon(least) ?? lookup.inFull();
  });
}

/** Evidence that misses none of a session's first `perSession` documents, however common the term is. */
export function evidenceInEach(scope: Scope, term: Term, kinds: readonly Kind[], perSession: number): Evidence {
  const lookup = new Lookup(scope, term, kinds);
  const evidence = lookup.ifCommon();
  if (!evidence) return lookup.inFull();
  const hasTooFew = ({ base, from, to }: Stretch): boolean => !evidence.isInAtLeast(perSession, base + from, base + to);
  const others = term.forms.filter((form) => !lookup.usualForms.includes(form));
  for (const part of scope.parts) if (part.stretches.some(hasTooFew)) spot(evidence, part, others);
  return evidence;
}
