import { accessSync, chmodSync, constants, lstatSync, readFileSync, readlinkSync, realpathSync, rmSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { fields, UserError } from '@vibe-replay/model';
import { causeOf, stampOf, statOf, temporaryBeside, Unreadable, writeAtomically } from '@vibe-replay/platform';

/** Where a path leads, even if nothing is there yet. */
export function realPathOf(path: string): string {
  try {
    return realpathSync(path);
  } catch (error) {
    if (fields(error).code !== 'ENOENT' || dirname(path) === path)
      throw new UserError(`Cannot reach ${path}: ${causeOf(error)}.`);
  }
  const folder = realPathOf(dirname(path));
  const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? realPathOf(resolve(folder, readlinkSync(path))) : join(folder, basename(path));
}

/** Another program's file, as it was when this was made. Changing it keeps its mode, and any link to it. */
export class UserFile {
  readonly realPath: string;
  /** Null if there is no file. */
  readonly bytes: Buffer | null;
  private readonly stamp: string;

  constructor(readonly path: string) {
    this.realPath = realPathOf(path);
    this.stamp = stampOf(path);
    if (statOf(path)?.isFile() === false) throw new UserError(`${path} is not a regular file. Move it away.`);
    try {
      this.bytes = this.stamp ? readFileSync(path) : null;
    } catch (error) {
      throw new Unreadable(path, causeOf(error));
    }
  }

  private refuseChanged(): void {
    if (stampOf(this.path) !== this.stamp)
      throw new UserError(`${this.path} was changed by another program just now, and is left as it is. Try again.`);
  }

  /** Null removes the file. */
  replace(content: string | Buffer | null, modeIfNew = 0o600): void {
    const mode = (statOf(this.path)?.mode ?? modeIfNew) & 0o7777;
    try {
      if (this.bytes) accessSync(this.path, constants.W_OK);
      this.refuseChanged();
      if (content === null) rmSync(this.realPath, { force: true });
    } catch (error) {
      throw error instanceof UserError ? error : new UserError(`Cannot change ${this.path}: ${causeOf(error)}.`);
    }
    if (content === null) return;
    writeAtomically(this.realPath, [content], {
      beforeReplace: () => {
        // A mode given at creation would be narrowed by the umask.
        chmodSync(temporaryBeside(this.realPath), mode);
        this.refuseChanged();
      },
      beforeRetry: () => this.refuseChanged(),
    });
  }
}
