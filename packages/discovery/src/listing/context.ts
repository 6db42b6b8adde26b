import { type Host, ownFiles, statOf } from '@vibe-replay/platform';
import type { Progress, SearchContext } from '../kit/source.ts';
import { Cache } from './cache.ts';
import { outdateOrigins } from './origins.ts';
import { promptCache } from './prompt-history.ts';
import { rootsOf } from './roots.ts';

export const contextFor = (host: Host, progress: Progress, idPrefix = ''): SearchContext => ({
  host,
  cache: new Cache(ownFiles(host).catalogue),
  progress,
  idPrefix,
});

/**
 * Saves the list cache, and passes on what it learnt of changed and deleted files to the other caches.
 * `sweepMirrors` removes the archive's unpacked copies, which this package does not know.
 */
export function saveCache({ host, cache }: SearchContext, sweepMirrors: (host: Host) => void): void {
  const missingRoots = rootsOf({ ...host, roots: [] }).flatMap(({ path }) => (statOf(path) ? [] : path));
  cache.save(missingRoots, (paths) => {
    outdateOrigins(host, paths);
    promptCache(host).save();
    sweepMirrors(host);
  });
}
