import { join } from 'node:path';
import { isoTime, jsonText, list, whole } from '@vibe-replay/model';
import { type Host, ownFiles, readSideJson, writeAtomically } from '@vibe-replay/platform';

export interface LastRun {
  finishedAt: string;
  /** Counts of sessions: all that were found, those copied to the archive, and large ones left for later. */
  sessions: number;
  archived: number;
  deferred: number;
  errors: string[];
}

const MAX_ERRORS = 10;

const pathOf = (host: Host): string => join(ownFiles(host).cache, 'hooks', 'last-run.json');

export function saveLastRun(run: Omit<LastRun, 'finishedAt'>, host: Host): void {
  const saved = { finishedAt: isoTime(host.now()), ...run, errors: [...new Set(run.errors)].slice(0, MAX_ERRORS) };
  writeAtomically(pathOf(host), [jsonText(saved)], { isCache: true });
}

export function readLastRun(host: Host): LastRun | null {
  const saved = readSideJson(pathOf(host));
  const finishedAt = isoTime(saved.finishedAt);
  if (!finishedAt) return null;
  return {
    finishedAt,
    sessions: whole(saved.sessions) ?? 0,
    archived: whole(saved.archived) ?? 0,
    deferred: whole(saved.deferred) ?? 0,
    errors: list(saved.errors).map(String),
  };
}
