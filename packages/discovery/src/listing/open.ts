import { statSync } from 'node:fs';
import { UserError } from '@vibe-replay/model';
import { causeOf, type Host, headOf, isSqliteFile, Unreadable } from '@vibe-replay/platform';
import { READERS, SOURCES } from '../assistants/registry.ts';
import { type Listing, NO_PROGRESS, type Progress } from '../kit/source.ts';
import { contextFor } from './context.ts';

/** The sessions in one file, whose kind is recognised by its content. */
export async function openFile(
  path: string,
  host: Host,
  progress: Progress = NO_PROGRESS,
  idPrefix = '',
): Promise<Listing[]> {
  try {
    const stat = statSync(path);
    if (!stat.isFile())
      throw new UserError(`${path} is not a regular file. Give the path of a session file or a folder.`);
    if (stat.size === 0) throw new UserError(`${path} is empty. Run "vibe-replay list" to see your sessions.`);
    const context = contextFor(host, progress, idPrefix);
    for (const reader of READERS) {
      const listings = await reader.open(path, context);
      if (listings) return listings;
    }
  } catch (error) {
    throw error instanceof UserError ? error : new Unreadable(path, causeOf(error));
  }
  if (/^\s*\[\s*\{/.test(headOf(path)))
    throw new UserError(
      `${path} is not a session: it is one JSON array, where a transcript has one record on each line.\n` +
        `If it was a transcript, jq -c '.[]' turns it back into one.`,
    );
  throw new UserError(
    `${path} is not a session: it holds no messages of an assistant that we know, in UTF-8, and is not a replay or JSON export.\n` +
      'Run "vibe-replay list" to see your sessions.',
  );
}

/** Whether a file is an assistant's own record, which no output may replace. */
export async function isAssistantFile(path: string, host: Host): Promise<boolean> {
  if (isSqliteFile(path) || /\.(?:vsc)?db-\w+$/.test(path)) return true;
  const context = contextFor(host, NO_PROGRESS);
  for (const source of SOURCES) if (await source.open(path, context).catch(() => true)) return true;
  return false;
}
