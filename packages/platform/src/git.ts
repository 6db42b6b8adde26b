import { type SpawnSyncReturns, spawnSync } from 'node:child_process';
import type { Host } from './host.ts';

/** Set when git runs a hook. They would name that repository in place of the folder's. */
const INHERITED = /^GIT_(?:DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|OBJECT_DIRECTORY)$/;
/** These would override the options that are given. */
const OVERRIDING = /^GIT_(?:DIFF_OPTS|\w+_PATHSPECS)$/;

interface GitOptions {
  input?: string;
  maxBuffer?: number;
  /** `latin1` keeps every byte of binary output. */
  encoding?: 'utf8' | 'latin1';
}

/** Runs git in a folder, with exactly this environment. */
export function runGit(
  folder: string,
  args: string[],
  { env, input = '', maxBuffer = Number.POSITIVE_INFINITY, encoding = 'utf8' }: GitOptions & { env: Host['env'] },
): SpawnSyncReturns<string> {
  return spawnSync('git', ['-C', folder, ...args], { input, env, encoding, maxBuffer });
}

/** Asks git about the repository that holds a folder. It answers in English, and fetches nothing. */
export function askGit(host: Host, folder: string, args: string[], options: GitOptions = {}): SpawnSyncReturns<string> {
  const kept = Object.entries(host.env).filter(([name]) => !INHERITED.test(name) && !OVERRIDING.test(name));
  const env = { ...Object.fromEntries(kept), LC_ALL: 'C', GIT_NO_LAZY_FETCH: '1' };
  return runGit(folder, args, { ...options, env });
}
