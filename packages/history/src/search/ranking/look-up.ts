// Decides how far to look for a term. The more common it is, the less it says, and the less is done to find it.
import { sum } from '@vibe-replay/model';
import { KINDS, type Kind } from '../documents.ts';
import type { Form, Term } from '../query.ts';
import { count, note, spot } from './matches.ts';
import type { Scope, Stretch } from './scope.ts';
import { Evidence } from './weights.ts';

/** A term that this many documents have counts once in a text, and finds only its frequent forms and longer words. */
export const COMMON = 3000;
/**
 * A term that this many texts have, and no fewer than this share of the documents, is in the work of most turns.
 * So it is looked for only in the talk.
 */
export const EVERYDAY = { texts: 5000, share: 0.1 };
/** No shortcut is taken unless it finds this many documents, in all and for each hit that is wanted. */
const ENOUGH = { inAll: 200, perHit: 10 };

/** A short start can have dozens of frequent words. */
const MOST_FORMS = 6;

/** The most frequent of the words that a term finds, and about how many texts of the scope's segments have each. */
function frequentFormsOf({ parts }: Scope, { forms }: Term): (Form & { texts: number })[] {
  const found = new Map<string, { form: Form; texts: number }>();
  for (const form of forms)
    for (const [word, texts] of parts.flatMap(({ segment }) => [...segment.frequentWordsOf(form)])) {
      // A prefix finds the whole words again.
      const known = found.get(word) ?? { form, texts: 0 };
      if (known.form === form) found.set(word, { form, texts: known.texts + texts });
    }
  return [...found]
    .map(([word, { form, texts }]) => ({ words: [word], weight: form.weight, texts }))
    .sort((a, b) => b.texts - a.texts)
    .slice(0, MOST_FORMS);
}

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
    const frequent = frequentFormsOf(scope, term);
    const typed = term.forms.filter(({ words, isPrefix }, index) => !index || (words.length > 1 && !isPrefix));
    const others = frequent.filter(({ words }) => words[0] !== term.forms[0]?.words[0]);
    this.usualForms = [...typed, ...others];
    this.frequency = sum(frequent.map(({ texts }) => texts));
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
  const others = term.forms.slice(1);
  for (const part of scope.parts) if (part.stretches.some(hasTooFew)) spot(evidence, part, others);
  return evidence;
}
