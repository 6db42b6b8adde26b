import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { projectsFolder } from '@vibe-replay/discovery';
import { entriesOf, type Host, statOf } from '@vibe-replay/platform';
import { hashOfFile } from './install.ts';

/** Whether two paths lead to one entry, through a symbolic link or on a disk that ignores case. Hard links are two. */
export const isSameEntry = (a: string, b: string): boolean =>
  !!statOf(a) && !!statOf(b) && realpathSync.native(a) === realpathSync.native(b);

/** A session's files in every project's folder: the script misnames some, and the client moves one that enters a worktree. */
export const copiesOf = (host: Host, sessionId: string): { path: string; hash: string }[] =>
  entriesOf(projectsFolder(host))
    .map((folder) => join(folder, `${sessionId}.jsonl`))
    .filter((path) => statOf(path))
    .map((path) => ({ path, hash: hashOfFile(path) ?? '' }));
