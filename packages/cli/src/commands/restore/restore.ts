import { readFileSync } from 'node:fs';
import { load } from '@vibe-replay/core';
import { choose } from '@vibe-replay/core/choose';
import { restoreFile } from '@vibe-replay/core/restore';
import { baseName, UsageError, UserError } from '@vibe-replay/model';
import { statOf } from '@vibe-replay/platform';
import { chooser } from '../../choose.ts';
import { host } from '../../host.ts';
import { outputFile } from '../../target.ts';
import { agrees } from '../../terminal/confirm.ts';
import { isInteractive, progress, say, warn } from '../../terminal/terminal.ts';
import { writeOutput } from '../../write-output.ts';
import { type FilterOptions, toFilters } from '../options.ts';

interface Options extends FilterOptions {
  session?: string;
  step?: string;
  output?: string;
  force?: boolean;
}

/** A file that differs may hold work that exists nowhere else. */
async function mayReplace(path: string, bytes: Uint8Array): Promise<boolean> {
  const stat = statOf(path);
  if (!stat?.isFile() || !stat.size) return true;
  if (stat.size === bytes.length && readFileSync(path).equals(bytes)) return true;
  if (isInteractive()) return agrees(`${path} has other content, which would be lost. Replace it?`, '');
  throw new UserError(
    `${path} has other content, which would be lost.\nAdd --force to replace it, or choose another place with -o.`,
  );
}

export async function restore(wanted: string, file: string, options: Options): Promise<void> {
  const { step, output } = options;
  if (step !== undefined && !/^\d+(?:\.\d+)*$/.test(step))
    throw new UsageError(`"${step}" is not a step. Give a number such as 12, or 12.3.`);
  if (output === '') throw new UsageError('The path after -o is empty.');
  const listings = await choose(chooser, wanted, await toFilters(options, host), options.session);
  const [listing, other] = listings;
  if (!listing || other) throw new UserError(`${wanted} holds several sessions. Name one with --session.`);
  const session = await load(listing, progress);
  const { name, bytes, moment, unconfirmed, removedAt } = restoreFile(session, file, step, host);
  const target = await outputFile(output ?? '-', baseName(name), listings);
  if (target && !options.force && !(await mayReplace(target, bytes))) return say('Nothing was written.');
  await writeOutput(target, [bytes], { redact: false });
  if (unconfirmed) warn('The assistant did not record whether its edits of this file were applied.');
  say(
    `${target ? `Wrote ${target}: ` : ''}${name} as it stood ${moment}.${removedAt ? ` Step ${removedAt} removed it.` : ''}`,
    'dim',
  );
}
