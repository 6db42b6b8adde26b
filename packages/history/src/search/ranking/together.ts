// Finds where a query's words stand side by side. SQLite must read every match of each word for that, so it is asked
// only about the segments in which some document can have the phrase.

import { type ParsedQuery, phrasesIn } from '../query.ts';
import { note } from './matches.ts';
import type { Part, Scope } from './scope.ts';
import type { Evidence } from './weights.ts';

/** The parts in which one document has all of these terms. */
function partsWith({ parts }: Scope, terms: Evidence[]): Part[] {
  const [rarest, ...others] = terms.toSorted((a, b) => a.numbers.length - b.numbers.length);
  if (!rarest) return parts;
  const found: Part[] = [];
  let end = 0;
  for (const number of rarest.numbers) {
    // A part's documents come together, and one of them is enough.
    if (number < end || !others.every(({ strengths }) => strengths[number])) continue;
    const part = parts.findLast(({ base }) => base <= number) as Part;
    found.push(part);
    end = part.base + part.segment.outlines.length;
  }
  return found;
}

/** The scope's numbers of the documents that have these texts. */
const documentsOf = (part: Part, texts: number[]): Set<number> =>
  new Set(
    texts
      .map((text) => part.documentWith(text))
      .filter((number) => number >= 0)
      .map((number) => part.base + number),
  );

/** For each document: how many of the query's pairs it has, and one more for the query word for word. */
export function phraseCounts(scope: Scope, query: ParsedQuery, evidence: Evidence[]): Uint8Array {
  const { pairs, verbatim, hasSmallWords, isQuestion } = query;
  const counts = new Uint8Array(scope.documents);
  const everyday = evidence.filter(({ isTalkOnly }) => isTalkOnly);
  const others = evidence.filter(({ isTalkOnly }) => !isTalkOnly);
  // A pasted message or command stands in the work, where its everyday words were not looked for.
  // Keywords that the talk often has together share one evidence, and need no more.
  const mayBePasted = !isQuestion && (hasSmallWords || new Set(evidence).size > 1);
  for (const pair of pairs) {
    const terms = pair.terms.flatMap((term) => evidence[term] ?? []);
    const forms = pair.forms.filter(({ words }, index) => !index || terms.at(-1)?.endings.has(words.at(-1)));
    const isTalkOnly = terms.some((term) => term.isTalkOnly);
    for (const part of partsWith(scope, terms))
      for (const number of documentsOf(part, part.segment.textsWith([forms], isTalkOnly)))
        counts[number] = (counts[number] ?? 0) + 1;
  }
  if (!verbatim || !(everyday.length ? mayBePasted : hasSmallWords)) return counts;
  const hasEveryPair = ({ base, segment }: Part): boolean =>
    counts.subarray(base, base + segment.outlines.length).includes(pairs.length);
  for (const part of partsWith(scope, others).filter((each) => everyday.length || hasEveryPair(each))) {
    const texts = part.segment.textsWith([[verbatim]]);
    for (const number of documentsOf(part, texts)) counts[number] = phrasesIn(query);
    for (const term of everyday) for (const text of texts) note(term, part, text, 1, 1);
  }
  return counts;
}
