import * as core from '@vibe-replay/core';
import type { Listing } from '@vibe-replay/discovery';
import type { Disclosed } from '@vibe-replay/privacy';
import type { SessionOptions } from './commands/options.ts';
import { host } from './host.ts';
import { progress, warn } from './terminal/terminal.ts';

/** The prompt's library is loaded only for `--encrypt`. */
export const passphraseFor = async ({ encrypt }: SessionOptions): Promise<string | undefined> =>
  encrypt ? (await import('./terminal/passphrase.ts')).passphraseToLock() : undefined;

/** What the flags of a command that shares ask of `core`. */
export const toPrepareOptions = (options: SessionOptions): core.PrepareOptions => ({
  audience: options.redact === false ? 'owner' : 'others',
  literals: options.redact || [],
  selection: core.toSelection(options),
  title: options.title,
  withFiles: options.withFiles,
  progress,
  onWarning: warn,
});

export const loadAll = (listings: Listing[], options: SessionOptions): Promise<core.Loaded> =>
  core.loadAll(listings, host, toPrepareOptions(options));

export const prepare = (listings: Listing[], options: SessionOptions): Promise<Disclosed[]> =>
  core.prepare(listings, host, toPrepareOptions(options));
