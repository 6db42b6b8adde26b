import { type PrepareOptions, toSelection } from '@vibe-replay/core';
import { UsageError } from '@vibe-replay/model';
import type { SessionOptions, UpdateOptions } from './commands/options.ts';
import { host } from './host.ts';
import { progress, warn } from './terminal/terminal.ts';

/** An output that is made from the encrypted file `locked` keeps its passphrase, unless a flag says otherwise. */
export async function passphraseFor({ encrypt, decrypt }: UpdateOptions, locked?: string): Promise<string | undefined> {
  // The prompt's library is loaded only for `--encrypt`.
  if (encrypt) return (await import('./terminal/passphrase.ts')).passphraseToLock();
  return locked && !decrypt ? host.passphrase?.(locked) : undefined;
}

/** What the flags of a command that shares ask of `core`. */
export const toPrepareOptions = (options: SessionOptions): PrepareOptions => ({
  audience: options.redact === false ? 'owner' : 'others',
  literals: options.redact || [],
  selection: toSelection(options),
  title: options.title,
  withFiles: options.withFiles,
  progress,
  onWarning: warn,
});

/** Refuses what is wrong whatever the sessions are, before the picker or any long read. */
export function checkEarly(options: SessionOptions): void {
  if (options.output === '') throw new UsageError('The path after -o is empty.');
  toSelection(options);
}
