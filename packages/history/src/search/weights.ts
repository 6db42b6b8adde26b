import { KINDS, type Kind } from './documents.ts';
import { type Rows, TEXTS_PER_ROW } from './store/rows.ts';
import type { Tally } from './store/tally.ts';

/** What a step is to its turn. `work` is all between request and result, and `read` what a call returned. Each is a bit. */
export const ROLE = { asked: 1, result: 2, work: 4, read: 8 };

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
const TOOL = KINDS.indexOf('tool');
const COMMAND = KINDS.indexOf('command');
const OUTPUT_WEIGHT = 0.15;
/** The share of a step's weight for a match in only part of an identifier. */
const PART_SHARE = 0.4;
const K1 = 1.2;
const B = 0.75;

/** BM25: repeating a word counts for less and less, and so does a word in a long text. */
const saturated = (count: number, relativeLength: number): number =>
  (count * (K1 + 1)) / (count + K1 * (1 - B + B * relativeLength));

/** How well each document shows one term. A common word is in most of them, so it has no object for each. */
export class Evidence {
  /** A whole word, once, in a step of the usual length has its step's weight. Zero where the term is missing. */
  readonly strengths: Float32Array;
  readonly roles: Uint8Array;
  /** How many documents have the term. */
  documents = 0;
  /** One bit for each kind of step that is searched. */
  private readonly kinds: number;

  constructor(documents: number, kinds: readonly Kind[]) {
    this.kinds = kinds.reduce((bits, kind) => bits | (1 << KINDS.indexOf(kind)), 0);
    this.strengths = new Float32Array(documents);
    this.roles = new Uint8Array(documents);
  }

  /** For a prompt that is in no segment, as if it were the only document. */
  static ofPrompt(strength: number): Evidence {
    const evidence = new Evidence(1, KINDS);
    evidence.strengths[0] = strength;
    evidence.roles[0] = ROLE.asked;
    return evidence;
  }

  /** Weighs the rows `from` up to `to` of a segment whose documents are numbered from `base`, except `hidden` ones. */
  add({ counts, weights }: Tally, rows: Rows, from: number, to: number, hidden: number, base: number): void {
    for (let row = from; row < to; row++) {
      const at = row * TEXTS_PER_ROW;
      const count = (counts[at] ?? 0) + (counts[at + 1] ?? 0) + (counts[at + 2] ?? 0);
      if (!count) continue;
      const kind = rows.kindOf(row);
      if (rows.isAnyOf(row, hidden) || !(this.kinds & (1 << kind))) continue;
      const step = rows.isResult(row) ? STEPS.result : (BY_KIND[kind] as typeof STEPS.result);
      const said = weights[at] ?? 0;
      const output = weights[at + 1] ?? 0;
      const parts = weights[at + 2] ?? 0;
      const weight = Math.max(said * step.weight, output * OUTPUT_WEIGHT, parts * step.weight * PART_SHARE);
      const number = base + rows.documentOf(row);
      if (!this.strengths[number]) this.documents++;
      // The weight applies after BM25 has capped repetition, so that no output outweighs a prompt by repeating a word.
      this.strengths[number] = weight * saturated(count, rows.lengthOf(row) / step.length);
      // The parts of identifiers are not told apart by where they stood, but only calls have output.
      this.roles[number] = !said && (kind === TOOL || kind === COMMAND) ? ROLE.read : step.role;
    }
  }

  /** Whether so many of the documents numbered `from` up to `to` have the term. */
  isInAtLeast(wanted: number, from: number, to: number): boolean {
    let found = 0;
    for (let number = from; number < to && found < wanted; number++) if (this.strengths[number]) found++;
    return found >= wanted;
  }

  /** How many turns have the term, given where each starts and where the last ends. */
  turnsAmong(bounds: number[]): number {
    let turns = 0;
    for (let end = 1; end < bounds.length; end++) {
      const to = bounds[end] ?? 0;
      let number = bounds[end - 1] ?? 0;
      while (number < to && !this.strengths[number]) number++;
      if (number < to) turns++;
    }
    return turns;
  }
}

export const promptStrength = (count: number, length: number): number =>
  STEPS.prompt.weight * saturated(count, length / STEPS.prompt.length);
