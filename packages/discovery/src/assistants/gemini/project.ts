import { basename, join } from 'node:path';
import { fields, list, records, string } from '@vibe-replay/model';
import { isFile, readSideJson, readText, sha256 } from '@vibe-replay/platform';
import { ancestorsOf, isAbsolute } from '../../kit/places.ts';
import { projectFileOf } from './locate.ts';
import type { Log } from './log.ts';
import { textOf } from './parts.ts';

const MAX_PATH_LENGTH = 4096;

/** The folders above every path that a chat's calls or opening context name. */
function foldersNamedIn({ header, entries }: Log): Set<string> {
  const values = entries.flatMap(({ message }) => [
    /\*\*Workspace Directories:\*\*\s+- (.+)/.exec(textOf(message.content))?.[1],
    ...records(message.toolCalls).flatMap((call) => [
      ...Object.values(fields(call.args)),
      fields(call.resultDisplay).filePath,
    ]),
  ]);
  const paths = [...list(header.directories), ...values].map((value) => string(value) ?? '');
  return new Set(
    [...new Set(paths)].filter((path) => path.length < MAX_PATH_LENGTH && isAbsolute(path)).flatMap(ancestorsOf),
  );
}

/** A chat holds only the hash of its project, so without a side file the paths at hand are hashed and compared. */
export function projectOf(main: string, log: Log): string | null {
  const file = projectFileOf(main);
  const marked = file?.endsWith('.project_root') && isFile(file) && readText(file).trim();
  if (marked) return marked;
  const projects = Object.entries(file ? fields(readSideJson(file).projects) : {});
  const hashed = [...projects.map(([path]) => path), ...foldersNamedIn(log)].find(
    (path) => sha256(path) === log.header.projectHash,
  );
  return hashed ?? projects.find(([, name]) => name === basename(join(main, '..', '..')))?.[0] ?? null;
}
