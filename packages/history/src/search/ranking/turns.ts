import type { Part } from './scope.ts';
import { type Evidence, ROLE } from './weights.ts';

/** A turn of many more steps than this has most words somewhere, so they count for less. */
const USUAL_STEPS = 10;

/** The turns of a scope's segments, numbered in one run as their documents are. */
export class Turns {
  /** The turn of each document. */
  readonly of: Uint32Array;

  /** `bounds` are where each turn starts and, last, where the documents end. */
  constructor(readonly bounds: number[]) {
    this.of = new Uint32Array(bounds.at(-1) ?? 0);
    for (let turn = 1; turn < this.count; turn++) this.of.fill(turn, bounds[turn], bounds[turn + 1]);
  }

  static in(parts: Part[], documents: number): Turns {
    const starts = parts.map(({ base, segment }) => segment.turnStarts.map((number) => base + number));
    return new Turns(([] as number[]).concat(...starts, documents));
  }

  get count(): number {
    return this.bounds.length - 1;
  }
}

/** How well each turn shows one term. */
export class TurnEvidence {
  /** One bit for each role in which a turn has the term. */
  readonly roles: Uint8Array;
  /** How many turns have it. */
  count = 0;
  private readonly best: Float64Array;
  private readonly all: Float64Array;

  constructor(
    readonly steps: Evidence,
    { of, bounds, count }: Turns,
  ) {
    this.roles = new Uint8Array(count);
    this.best = new Float64Array(count);
    this.all = new Float64Array(count);
    const { numbers, roles, strengths } = steps;
    for (let at = 0; at < numbers.length; at++) {
      const number = numbers[at] ?? 0;
      const turn = of[number] ?? 0;
      const role = roles[number] ?? 0;
      const ofWork = Math.min(1, USUAL_STEPS / ((bounds[turn + 1] ?? 0) - (bounds[turn] ?? 0)));
      // A long turn's request and result also cover more ground, though far less so than its work.
      const damping = role & (ROLE.asked | ROLE.result) ? Math.sqrt(Math.sqrt(ofWork)) : ofWork;
      this.add(turn, role, (strengths[number] ?? 0) * damping);
    }
  }

  private add(turn: number, role: number, strength: number): void {
    if (!this.roles[turn]) this.count++;
    this.roles[turn] = (this.roles[turn] ?? 0) | role;
    this.best[turn] = Math.max(this.best[turn] ?? 0, strength);
    this.all[turn] = (this.all[turn] ?? 0) + strength;
  }

  /** However many they are, a turn's other steps add less than the best one gives. */
  strengthIn(turn: number): number {
    const best = this.best[turn] ?? 0;
    return best && best * (2 - best / (this.all[turn] ?? best));
  }
}
