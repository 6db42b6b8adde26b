import { accessSync, constants, realpathSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { commentedSessions, freeName, isSource, whyProtected } from '@vibe-replay/core/output';
import type { Listing } from '@vibe-replay/discovery';
import { cannotWrite, type UserError } from '@vibe-replay/model';
import { causeOf, isFolder, statOf } from '@vibe-replay/platform';
import { demoSession } from './choose.ts';
import { host } from './host.ts';

export const badTarget = (path: string, cause: string): UserError =>
  cannotWrite(path, cause, ' Choose another place with -o.');

/** The demo counts as a source, so a replay of it may be replaced: it can always be made again. */
const defaultName = async (path: string, sources: Listing[]): Promise<string> =>
  statOf(path) ? freeName(path, [...sources, ...(await demoSession())], host) : path;

export const isStdout = (output: string | undefined): boolean => output === '-' || output === '/dev/stdout';

export const isFolderTarget = (output: string): boolean => /[\\/]$/.test(output) || isFolder(output);

/** The file that `-o` means, checked before any long work. With `keepsComments`, the caller carries over the comments that it holds. */
export async function targetFile(
  output: string | undefined,
  fileName: string,
  sources: Listing[],
  { keepsComments = false } = {},
): Promise<string> {
  const inFolder = output === undefined || isFolderTarget(output);
  const path = inFolder ? await defaultName(join(output ?? '', fileName), sources) : output;
  const stat = statOf(path);
  if (stat && !stat.isFile()) return path;
  const read = sources.filter((source) => isSource(path, [source]));
  const isMerge = keepsComments && read.length < sources.length && read.every(({ bundled }) => bundled);
  if (read.length && !isMerge) throw badTarget(path, 'it is the file being read');
  const folder = dirname(stat ? realpathSync(path) : resolve(path));
  if (!isFolder(folder)) throw badTarget(path, `there is no folder ${folder}`);
  try {
    for (const each of stat ? [folder, path] : [folder]) accessSync(each, constants.W_OK);
  } catch (error) {
    throw badTarget(path, causeOf(error));
  }
  const reason = await whyProtected(path, host);
  if (reason) throw badTarget(path, reason);
  if (!keepsComments && (await commentedSessions(path, host)).length)
    throw badTarget(path, 'it holds comments, which this output cannot keep');
  return path;
}

/** The same, or null for standard output. */
export const outputFile = async (...args: Parameters<typeof targetFile>): Promise<string | null> =>
  isStdout(args[0]) ? null : targetFile(...args);
