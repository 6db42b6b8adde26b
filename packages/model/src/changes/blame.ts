import { compareSteps } from '../session/events.ts';
import type { Hunk } from '../session/types.ts';
import { type Difference, linesIn, wholeLines } from './splice.ts';

/** A line's index in the base, the step that wrote it, or null for one written outside the recorded edits. */
type Origin = number | string | null;

/** Follows a file's lines through its edits, to say which steps made each hunk of its net diff. */
export class Blame {
  private origins: Origin[] = [];
  private readonly removedBy = new Map<number, string>();
  private readonly baseLines: number;

  constructor(base: string) {
    this.baseLines = linesIn(base);
    this.restart();
  }

  /** For a file that was put back as it was: nothing that came before has left a trace. */
  restart(): void {
    this.origins = [];
    for (let line = 0; line < this.baseLines; line++) this.origins.push(line);
    this.removedBy.clear();
  }

  /** The origins of a splice's lines. It spans untouched ones between its changes, which keep theirs. */
  private originsIn({ splice, replaced }: Difference, step: string | null): Origin[] {
    if (!replaced) return Array(linesIn(splice.text)).fill(step);
    const spanned = new Map<string, Origin[]>();
    wholeLines(replaced).forEach((text, offset) => {
      const origin = this.origins[splice.line + offset] ?? null;
      if (!spanned.get(text)?.push(origin)) spanned.set(text, [origin]);
    });
    // Taken from the end, since `shift` copies a long array each time.
    for (const origins of spanned.values()) origins.reverse();
    const written = wholeLines(splice.text).map((text) => {
      const origin = spanned.get(text)?.pop();
      return origin === undefined ? step : origin;
    });
    for (const origins of step ? spanned.values() : []) {
      for (const origin of origins) if (typeof origin === 'number') this.removedBy.set(origin, step ?? '');
    }
    return written;
  }

  apply(difference: Difference, step: string | null): void {
    const { splice } = difference;
    const written = this.originsIn(difference, step);
    // In place where the lines fit in an argument list, since most edits touch a few lines of a long file.
    if (written.length < 1000) this.origins.splice(splice.line, splice.removed, ...written);
    else
      this.origins = this.origins
        .slice(0, splice.line)
        .concat(written, this.origins.slice(splice.line + splice.removed));
  }

  stepsOf({ diff, oldStart, newStart }: Hunk): string[] {
    let [oldLine, newLine] = [Math.max(0, (oldStart ?? 1) - 1), Math.max(0, (newStart ?? 1) - 1)];
    const others = new Set<string>();
    const telling = new Set<string>();
    for (const line of diff.split('\n')) {
      const origin = line[0] === '+' ? this.origins[newLine] : line[0] === '-' && this.removedBy.get(oldLine);
      if (typeof origin === 'string' && !telling.has(origin)) (/\w/.test(line) ? telling : others).add(origin);
      if (line[0] === '+' || line[0] === ' ') newLine++;
      if (line[0] === '-' || line[0] === ' ') oldLine++;
    }
    // Blank lines and braces match by chance, so they name a step only where nothing else does.
    return [...(telling.size ? telling : others)].sort(compareSteps);
  }
}
