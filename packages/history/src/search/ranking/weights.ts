import { KINDS, type Kind } from '../documents.ts';
import { FIELDS, FLAGS, kindIn, lengthIn } from '../store/outline.ts';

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
  /** The documents that have the term, segment by segment. */
  readonly numbers: number[] = [];
  /** The last word of each of the term's forms that was found. */
  readonly endings = new Set<string | undefined>();
  /** How often each document has the term, and what its best match counts for. */
  private readonly counts: Uint32Array;
  private readonly weights: Float32Array;
  /** One bit for each kind of step that is searched. */
  private readonly kinds: number;

  /** A term that `isTalkOnly` was not looked for in the work, so any step there may have it. */
  constructor(
    documents: number,
    kinds: readonly Kind[],
    readonly isTalkOnly = false,
  ) {
    this.kinds = kinds.reduce((bits, kind) => bits | (1 << KINDS.indexOf(kind)), 0);
    this.strengths = new Float32Array(documents);
    this.roles = new Uint8Array(documents);
    this.counts = new Uint32Array(documents);
    this.weights = new Float32Array(documents);
  }

  /** For a prompt that is in no segment, as if it were the only document. */
  static ofPrompt(strength: number): Evidence {
    const evidence = new Evidence(1, KINDS);
    if (!strength) return evidence;
    evidence.strengths[0] = strength;
    evidence.roles[0] = ROLE.asked;
    evidence.numbers.push(0);
    return evidence;
  }

  /** Notes that one field of a document has the term `count` times, in a form that counts for `formWeight`. */
  add(number: number, outline: number, field: number, count: number, formWeight: number): void {
    const kind = kindIn(outline);
    if (!(this.kinds & (1 << kind))) return;
    const step = outline & FLAGS.result ? STEPS.result : (BY_KIND[kind] as typeof STEPS.result);
    if (!this.counts[number]) this.numbers.push(number);
    const fieldWeight =
      field === FIELDS.output ? OUTPUT_WEIGHT : step.weight * (field === FIELDS.parts ? PART_SHARE : 1);
    const weight = Math.max(this.weights[number] ?? 0, formWeight * fieldWeight);
    const total = (this.counts[number] ?? 0) + count;
    this.weights[number] = weight;
    this.counts[number] = total;
    // The weight applies after BM25 has capped repetition, so that no output outweighs a prompt by repeating a word.
    this.strengths[number] = weight * saturated(total, lengthIn(outline) / step.length);
    // The parts of identifiers are not told apart by where they stood, but only calls have output.
    const wasRead = field !== FIELDS.said && (kind === TOOL || kind === COMMAND);
    this.roles[number] = (this.roles[number] ?? 0) | (wasRead ? ROLE.read : step.role);
  }

  /** Whether so many of the documents numbered `from` up to `to` have the term. */
  isInAtLeast(wanted: number, from: number, to: number): boolean {
    let found = 0;
    for (let number = from; number < to && found < wanted; number++) if (this.strengths[number]) found++;
    return found >= wanted;
  }
}

export const promptStrength = (count: number, length: number): number =>
  STEPS.prompt.weight * saturated(count, length / STEPS.prompt.length);
