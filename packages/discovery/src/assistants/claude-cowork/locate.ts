import { basename, join } from 'node:path';
import { entriesOf, findEarlyRecord, isFile, type OnUnreadable, stampOf } from '@vibe-replay/platform';
import {
  coworkFolderOf,
  isAgentFile,
  orphanAgentFiles,
  filesOf as transcriptFiles,
  transcriptsIn,
} from '../claude-code/locate.ts';
import { isMessage } from '../claude-code/records.ts';

/** A session is a record `local_ID.json` and a folder `local_ID`. They lie below organisation, account and `agent`. */
const MOST_LEVELS = 4;

const isSessionEntry = (path: string): boolean => /^local_[\w-]+(?:\.json)?$/.test(basename(path));

/** The record of the session that holds a transcript. Null for a file that is not in a session's folder. */
export function recordFileOf(transcript: string): string | null {
  const folder = coworkFolderOf(transcript);
  return folder ? `${folder}.json` : null;
}

function sessionFoldersIn(folder: string, onUnreadable: OnUnreadable, levels = MOST_LEVELS): string[] {
  return entriesOf(folder, onUnreadable).flatMap((path) => {
    if (isSessionEntry(path)) return path.replace(/\.json$/, '');
    return levels > 1 && !isFile(path) ? sessionFoldersIn(path, onUnreadable, levels - 1) : [];
  });
}

function transcriptsOf(session: string, onUnreadable?: OnUnreadable): string[] {
  return entriesOf(join(session, '.claude', 'projects'), onUnreadable).flatMap((project) => {
    const own = transcriptsIn(project, onUnreadable).filter((path) => !isAgentFile(path));
    return [...own, ...orphanAgentFiles(project, new Set(own.map((path) => basename(path, '.jsonl'))))];
  });
}

/** A record stands in where there is no transcript, so that it is reported as skipped. */
export function mainFilesIn(root: string, onUnreadable: OnUnreadable): string[] {
  return [...new Set(sessionFoldersIn(root, onUnreadable))].flatMap((session) => {
    const transcripts = transcriptsOf(session, onUnreadable);
    if (transcripts.length) return transcripts;
    const audit = join(session, 'audit.jsonl');
    if (!isFile(audit)) return [`${session}.json`].filter(isFile);
    onUnreadable(audit, 'its transcript is missing, and the audit log is not read');
    return [];
  });
}

export const recognise = (path: string): string | null =>
  recordFileOf(path) && findEarlyRecord(path, isMessage) ? path : null;

/** The record and the audit log, which repeats the conversation, stand for the session's transcripts. */
export function indexedBy(path: string): string[] {
  const session = path.replace(/\.json$|[\\/]audit\.jsonl$/, '');
  return session !== path && isSessionEntry(session) ? transcriptsOf(session) : [];
}

export const filesOf = (main: string): string[] => [
  ...transcriptFiles(main, basename(main, '.jsonl')),
  ...[recordFileOf(main)].filter((path) => path !== null),
];

export const descriptionStamp = (main: string): string => `${stampOf(main)} ${stampOf(recordFileOf(main) ?? main)}`;
