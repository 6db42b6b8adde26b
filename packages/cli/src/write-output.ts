import { once } from 'node:events';
import { closeSync, constants, openSync, realpathSync, writeFileSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { isatty } from 'node:tty';
import { fields, withVisibleControls } from '@vibe-replay/model';
import { causeOf, type Piece, Replacement, statOf } from '@vibe-replay/platform';
import type { SessionOptions } from './commands/options.ts';
import { badTarget } from './target.ts';
import { clearProgress } from './terminal/terminal.ts';

type Pieces = Iterable<Piece> | AsyncIterable<Piece>;

export const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** A pipe or a file gets the data as it is. A terminal would act on its control codes, so there they are written out. */
const fitFor = (file: number, piece: Piece): Piece =>
  isatty(file) ? withVisibleControls(Buffer.from(piece).toString()) : piece;

export async function writeStdout(pieces: Pieces): Promise<void> {
  clearProgress();
  for await (const piece of pieces) {
    if (!process.stdout.write(fitFor(process.stdout.fd, piece))) await once(process.stdout, 'drain');
  }
}

async function writeEach(pieces: Pieces, write: (piece: Piece) => void): Promise<void> {
  for await (const piece of pieces) {
    write(piece);
    // Lets Ctrl-C through.
    await setImmediate();
  }
}

async function writeInPlace(path: string, pieces: Pieces): Promise<void> {
  const file = openSync(path, 'w');
  await writeEach(pieces, (piece) => writeFileSync(file, fitFor(file, piece))).finally(() => closeSync(file));
}

async function replace(path: string, pieces: Pieces, mode = 0o666): Promise<void> {
  let replacement: Replacement | undefined;
  const abandon = (signal: NodeJS.Signals): void => {
    replacement?.cleanUp();
    clearProgress();
    process.kill(process.pid, signal);
  };
  // Listening starts first, or a signal just after the temporary file is made would leave it behind.
  for (const signal of SIGNALS) process.once(signal, abandon);
  try {
    replacement = new Replacement(path, { mode });
    await writeEach(pieces, replacement.write.bind(replacement));
    replacement.finish();
  } finally {
    replacement?.cleanUp();
    for (const signal of SIGNALS) process.off(signal, abandon);
  }
}

/**
 * Writes all of a file or none of it. Devices and pipes cannot be replaced, and are written as they are.
 * Only the user can read a private file, whatever the mode of the one it replaces. Unmasked text must be private.
 */
export async function writeFile(path: string, pieces: Pieces, { isPrivate = false } = {}): Promise<void> {
  try {
    const stat = statOf(path);
    const privateMode = 0o600 | ((stat?.mode ?? 0) & constants.S_IXUSR);
    if (stat && !stat.isFile()) await writeInPlace(path, pieces);
    else await replace(stat ? realpathSync(path) : path, pieces, isPrivate ? privateMode : stat?.mode);
  } catch (error) {
    throw fields(error).syscall ? badTarget(path, causeOf(error)) : error;
  }
}

/** Writes to a file, which is private if nothing was masked, or to standard output where there is none. */
export const writeOutput = (
  path: string | null,
  pieces: Pieces,
  { redact }: Pick<SessionOptions, 'redact'>,
): Promise<void> => (path ? writeFile(path, pieces, { isPrivate: redact === false }) : writeStdout(pieces));
