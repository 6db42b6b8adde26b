import { type PrepareOptions, toSelection } from '@vibe-replay/core';
import { UsageError } from '@vibe-replay/model';
import type { SessionOptions } from './commands/options.ts';
import { progress, warn } from './terminal/terminal.ts';

/** The prompt's library is loaded only for `--encrypt`. */
export const passphraseFor = async ({ encrypt }: SessionOptions): Promise<string | undefined> =>
  encrypt ? (await import('./terminal/passphrase.ts')).passphraseToLock() : undefined;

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
