import { accessSync, constants, realpathSync } from 'node:fs';
import { dirname, extname, join, resolve } from 'node:path';
import { causeOf, isAssistantFile, isReplayFile, type Listing, mayHaveComments, statOf } from '@vibe-replay/discovery';
import { UserError } from '@vibe-replay/model';
import { host } from './host.ts';

export const cannotWrite = (path: string, cause: string): UserError =>
  new UserError(`Cannot write ${path}: ${cause}. Choose another place with -o.`);

function isSource(path: string, sources: Listing[]): boolean {
  const target = statOf(path);
  return sources.some((source) => {
    const stat = statOf(source.path);
    return !!target && stat?.ino === target.ino && stat.dev === target.dev;
  });
}

/** A default name replaces only an earlier replay without comments. Otherwise it takes the next free number. */
function freeName(path: string, sources: Listing[]): string {
  const extension = extname(path);
  for (let number = 1; ; number++) {
    const name = number === 1 ? path : `${path.slice(0, path.length - extension.length)}-${number}${extension}`;
    const stat = statOf(name);
    if (!stat || (stat.isFile() && isReplayFile(name) && !mayHaveComments(name) && !isSource(name, sources)))
      return name;
  }
}

export const isStdout = (output: string | undefined): boolean => output === '-' || output === '/dev/stdout';

export const isFolderTarget = (output: string): boolean => /[\\/]$/.test(output) || !!statOf(output)?.isDirectory();

/** The file that `-o` means, checked before any long work. */
export async function targetFile(output: string | undefined, fileName: string, sources: Listing[]): Promise<string> {
  const inFolder = output === undefined || isFolderTarget(output);
  const path = inFolder ? freeName(join(output ?? '', fileName), sources) : output;
  const stat = statOf(path);
  if (stat && !stat.isFile()) return path;
  if (isSource(path, sources)) throw cannotWrite(path, 'it is the file being read');
  if (stat && !isReplayFile(path) && (await isAssistantFile(path, host)))
    throw cannotWrite(path, "it holds an assistant's session");
  const folder = dirname(stat ? realpathSync(path) : resolve(path));
  if (!statOf(folder)?.isDirectory()) throw cannotWrite(path, `there is no folder ${folder}`);
  try {
    for (const each of stat ? [folder, path] : [folder]) accessSync(each, constants.W_OK);
  } catch (error) {
    throw cannotWrite(path, causeOf(error));
  }
  return path;
}
