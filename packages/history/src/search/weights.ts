import type { Kind } from './documents.ts';
import type { Term } from './query.ts';
import type { Row } from './store/segment.ts';

/** What a step is to its turn. `work` is all between request and result, and `read` what a call returned. */
type Role = 'asked' | 'result' | 'work' | 'read';

/** How well one step shows a term. A whole word, once, in a step of the usual length has its step's weight. */
export interface Evidence {
  strength: number;
  role: Role;
}

/** For each kind of step: what a match counts for, and the usual number of characters. */
const STEPS: Record<Kind | 'result', { weight: number; length: number; role: Role }> = {
  prompt: { weight: 3, length: 500, role: 'asked' },
  title: { weight: 2.5, length: 500, role: 'asked' },
  result: { weight: 2.2, length: 1000, role: 'result' },
  reply: { weight: 1.5, length: 500, role: 'work' },
  thinking: { weight: 0.6, length: 1000, role: 'work' },
  command: { weight: 0.7, length: 2000, role: 'work' },
  edit: { weight: 0.7, length: 2000, role: 'work' },
  tool: { weight: 0.5, length: 2000, role: 'work' },
  note: { weight: 0.4, length: 1000, role: 'work' },
};
/** Said, output and parts. */
const COLUMNS = 3;
const OUTPUT_WEIGHT = 0.15;
/** The share of a step's weight for a match in only part of an identifier. */
const PART_SHARE = 0.4;
const K1 = 1.2;
const B = 0.75;

/** BM25: repeating a word counts for less and less, and so does a word in a long text. */
const saturated = (count: number, relativeLength: number): number =>
  (count * (K1 + 1)) / (count + K1 * (1 - B + B * relativeLength));

export function evidenceOf(row: Row, { forms }: Term): Evidence {
  const step = STEPS[row.isResult ? 'result' : row.kind];
  let count = 0;
  let weight = 0;
  let isSaid = false;
  for (let phrase = 0; phrase < forms.length; phrase++) {
    const at = row.countsAt + phrase * COLUMNS;
    const said = row.counts[at] ?? 0;
    const output = row.counts[at + 1] ?? 0;
    const parts = row.counts[at + 2] ?? 0;
    const form = forms[phrase]?.weight ?? 0;
    // A word also matches its own start, and must not count twice.
    count = Math.max(count, said + output + parts);
    weight = Math.max(weight, form * (said ? step.weight : parts ? step.weight * PART_SHARE : output && OUTPUT_WEIGHT));
    isSaid ||= said > 0;
  }
  // The weight applies after BM25 has capped repetition, so that no output outweighs a prompt by repeating a word.
  const strength = weight * saturated(count, row.length / step.length);
  // The parts of identifiers are not told apart by where they stood, but only calls have output.
  const isRead = !isSaid && (row.kind === 'tool' || row.kind === 'command');
  return { strength, role: isRead ? 'read' : step.role };
}

export const promptStrength = (count: number, length: number): number =>
  STEPS.prompt.weight * saturated(count, length / STEPS.prompt.length);
