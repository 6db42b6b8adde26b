import { basename } from 'node:path';
import { type Session, string, strings } from '@vibe-replay/model';
import { isFile, readSideJson } from '@vibe-replay/platform';
import type { Description, Identity, Progress } from '../../kit/source.ts';
import { describe } from '../claude-code/describe.ts';
import { readSession } from '../claude-code/read.ts';
import { recordFileOf } from './locate.ts';

/** What the app's record adds. A transcript's own `cwd` is a virtual machine's or the app's, never the user's project. */
function fromRecord(transcript: string): { title?: string; project: string | null } {
  const record = readSideJson(recordFileOf(transcript) ?? '');
  const project = strings(record.userSelectedFolders)[0] ?? null;
  const title = string(record.title);
  const isCurrent = !record.cliSessionId || record.cliSessionId === basename(transcript, '.jsonl');
  return title && isCurrent ? { title, project } : { project };
}

export function describeSession(main: string): Description | null {
  const description = recordFileOf(main) ? describe(main, () => []) : null;
  return description && { ...description, ...fromRecord(main) };
}

export function read(main: string, progress: Progress, identity: Identity): Session {
  const session = { ...readSession(main, progress), ...identity, ...fromRecord(main) };
  const file = recordFileOf(main) ?? '';
  if (isFile(file) && !Object.keys(readSideJson(file)).length)
    session.warnings.push(
      `${basename(file)} is damaged or cannot be read, so the session’s own title and project are missing.`,
    );
  return session;
}
