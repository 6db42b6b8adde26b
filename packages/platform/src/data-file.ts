import { fields, jsonText, UserError } from '@vibe-replay/model';
import { writeAtomically } from './atomic.ts';
import { causeOf, readText, statOf } from './files.ts';

/** A versioned JSON file of the user's data. One that cannot be understood is an error, so it is never replaced. */
export class DataFile<Value extends { version: number }> {
  constructor(
    readonly path: string,
    private readonly empty: Value,
    private readonly check: (value: unknown) => Value,
  ) {}

  read(): Value {
    if (!statOf(this.path)) return structuredClone(this.empty);
    let value: unknown;
    try {
      value = JSON.parse(readText(this.path));
      if (!(Number(fields(value).version) > this.empty.version)) return this.check(value);
    } catch (error) {
      throw new UserError(
        `Cannot read ${this.path}: ${causeOf(error)}.\nRestore that file, or move it away to start afresh.`,
      );
    }
    throw new UserError(`${this.path} was written by a newer vibe-replay. Update this one to read it.`);
  }

  write(value: Value): void {
    writeAtomically(this.path, [`${jsonText(value, 2)}\n`]);
  }
}
