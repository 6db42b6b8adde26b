import { KINDS, type Kind } from './documents.ts';
import { type Rows, TEXTS_PER_ROW } from './store/rows.ts';

/** What a step is to its turn. `work` is all between request and result, and `read` what a call returned. */
export const ROLE = { asked: 0, result: 1, work: 2, read: 3 };

/** For each kind of step: what a match counts for, and the usual number of characters. */
const STEPS: Record<Kind | 'result', { weight: number; length: number; role: number }> = {
  prompt: { weight: 3, length: 500, role: ROLE.asked },
  title: { weight: 2.5, length: 500, role: ROLE.asked },
  result: { weight: 2.2, length: 1000, role: ROLE.result },
  reply: { weight: 1.5, length: 500, role: ROLE.work },
  thinking: { weight: 0.6, length: 1000, role: ROLE.work },
  command: { weight: 0.7, length: 2000, role: ROLE.work },
  edit: { weight: 0.7, length: 2000, role: ROLE.work },
  tool: { weight: 0.5, length: 2000, role: ROLE.work },
  note: { weight: 0.4, length: 1000, role: ROLE.work },
};
const BY_KIND = KINDS.map((kind) => STEPS[kind]);
const CALLS = [KINDS.indexOf('tool'), KINDS.indexOf('command')];
const OUTPUT_WEIGHT = 0.15;
/** The share of a step's weight for a match in only part of an identifier. */
const PART_SHARE = 0.4;
const K1 = 1.2;
const B = 0.75;

/** BM25: repeating a word counts for less and less, and so does a word in a long text. */
const saturated = (count: number, relativeLength: number): number =>
  (count * (K1 + 1)) / (count + K1 * (1 - B + B * relativeLength));

/** One form of a term: what it counts for, and how often each text of a segment has it. */
interface CountedForm {
  weight: number;
  counts: Uint32Array;
}

/** How well each document of a segment shows one term. A common word is in most of them, so it has no object for each. */
export class Evidence {
  /** A whole word, once, in a step of the usual length has its step's weight. Zero where the term is missing. */
  readonly strengths: Float32Array;
  readonly roles: Uint8Array;

  constructor(documents: number) {
    this.strengths = new Float32Array(documents);
    this.roles = new Uint8Array(documents);
  }

  /** For a prompt that is in no segment, as if it were the only document of one. */
  static ofPrompt(strength: number): Evidence {
    const evidence = new Evidence(1);
    evidence.strengths[0] = strength;
    evidence.roles[0] = ROLE.asked;
    return evidence;
  }

  /** Weighs a row that has some of the forms. */
  add(rows: Rows, row: number, forms: CountedForm[]): void {
    const at = row * TEXTS_PER_ROW;
    const kind = rows.kindOf(row);
    const step = rows.isResult(row) ? STEPS.result : (BY_KIND[kind] ?? STEPS.note);
    let count = 0;
    let best = 0;
    let isSaid = false;
    for (let form = 0; form < forms.length; form++) {
      const { weight, counts } = forms[form] as CountedForm;
      const said = counts[at] ?? 0;
      const output = counts[at + 1] ?? 0;
      const parts = counts[at + 2] ?? 0;
      // A word also matches its own start, and must not count twice.
      count = Math.max(count, said + output + parts);
      best = Math.max(best, weight * (said ? step.weight : parts ? step.weight * PART_SHARE : output && OUTPUT_WEIGHT));
      isSaid ||= said > 0;
    }
    const number = rows.documentOf(row);
    // The weight applies after BM25 has capped repetition, so that no output outweighs a prompt by repeating a word.
    this.strengths[number] = best * saturated(count, rows.lengthOf(row) / step.length);
    // The parts of identifiers are not told apart by where they stood, but only calls have output.
    this.roles[number] = !isSaid && CALLS.includes(kind) ? ROLE.read : step.role;
  }

  isIn(from: number, to: number): boolean {
    for (let number = from; number < to; number++) if (this.strengths[number]) return true;
    return false;
  }
}

export const promptStrength = (count: number, length: number): number =>
  STEPS.prompt.weight * saturated(count, length / STEPS.prompt.length);
