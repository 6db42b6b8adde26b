import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Listing } from '@vibe-replay/discovery';
import { exportMarkdown } from '@vibe-replay/export/markdown';
import { noteTranscript, transcriptsFolder } from '@vibe-replay/history';
import { entriesOf, type Host, sha256, statOf, writeAtomically } from '@vibe-replay/platform';
import type { Disclosed } from '@vibe-replay/privacy';
import { NOTICE } from './reply.ts';

const MOST_FILES = 50;
const KEPT_MS = 7 * 86_400_000;

export function pruneTranscripts(host: Host, spared?: string): void {
  const files = entriesOf(transcriptsFolder(host))
    .filter((path) => path.endsWith('.md') && path !== spared)
    .map((path) => ({ path, time: statOf(path)?.mtimeMs ?? 0 }))
    .sort((a, b) => b.time - a.time);
  for (const [index, { path, time }] of files.entries()) {
    try {
      if (index >= MOST_FILES - Number(!!spared) || time < host.now() - KEPT_MS) rmSync(path);
    } catch {
      // Another server has removed it, or Windows keeps it while it is open.
    }
  }
}

/** Writes a masked session as Markdown that only the user can read. */
export function writeTranscript(host: Host, listing: Listing, session: Disclosed): string {
  const { source, id } = listing;
  // An id is whatever its file says. The hash keeps apart those that are alike once made safe.
  const name = `${source}-${id.replace(/[^\w-]/g, '_').slice(0, 60)}-${sha256(id).slice(0, 8)}.md`;
  const path = join(transcriptsFolder(host), name);
  writeAtomically(path, [`> ${NOTICE}\n\n`, ...exportMarkdown([session])], { isCache: true });
  noteTranscript(host, listing, path);
  pruneTranscripts(host, path);
  return path;
}
