import { isInside, relativePath } from '@vibe-replay/model';
import { type Writes, wholePath } from '../../facts/writes.ts';
import { type Commit, isGenerated, lineOf } from '../commit-log.ts';
import type { Repository } from '../repository.ts';
import { SLACK_MS } from './session-edit.ts';

const MOST_FILES = 60;
/** Short lines are the same in many projects. */
const SHORTEST = 20;
const FEWEST_LINES = 5;
const MANY_LINES = 20;
const MANY_FILES = 4;

/**
 * How much of what sessions had written below a folder stands in a commit's files of the same names:
 * `much` is many telling lines in several files, and `most` is at least half of a smaller amount.
 */
export function sharedLines(
  repository: Repository,
  commit: Commit,
  folder: string,
  sessions: Iterable<Writes>,
): 'much' | 'most' | null {
  const written = new Map<string, Set<number>>();
  for (const writes of sessions)
    for (const { path, time, start, middle, end } of writes.edits) {
      if (!path || (time ?? 0) > commit.commitTime + SLACK_MS || !isInside(wholePath(path, writes), folder)) continue;
      const name = relativePath(wholePath(path, writes), folder);
      if (name.includes('\n') || isGenerated({ path })) continue;
      const keys = written.get(name) ?? new Set();
      for (const key of writes.lines.subarray(middle, end)) keys.delete(key);
      for (const key of writes.lines.subarray(start, middle)) keys.add(key);
      written.set(name, keys);
    }
  const files = [...written].slice(-MOST_FILES);
  const names = files.map(([name]) => `${commit.hash ?? 'HEAD'}:${name}`);
  const contents = (repository.ask(['cat-file', '--batch'], names.join('\n')) ?? '').split('\n');
  const lines = [...contents.map((text) => lineOf(text, 0)), ...commit.files.flatMap(({ after }) => after)];
  const isTelling = new Map(lines.map((line) => [line.key, line.isTelling && line.length >= SHORTEST]));

  const telling = files.map(([, keys]) => [...keys].filter((key) => isTelling.get(key)).length);
  if (telling.filter((count) => count >= MANY_LINES).length >= MANY_FILES) return 'much';
  const all = files.flatMap(([, keys]) => [...keys]);
  const isMost = all.filter((key) => isTelling.has(key)).length * 2 >= all.length;
  return isMost && telling.reduce((sum, count) => sum + count, 0) >= FEWEST_LINES ? 'most' : null;
}
