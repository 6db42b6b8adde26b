import { dirname } from 'node:path';
import { string } from '@vibe-replay/model';
import { findEarlyRecord } from '@vibe-replay/platform';
import type { LooseFiles } from '../../kit/abilities.ts';
import { describe } from './describe.ts';
import { folderTitles, titleFileOf } from './header.ts';
import { agentIdOf, sessionFolderOf } from './locate.ts';
import { isWarmup, readSession } from './read.ts';
import { isMessage } from './records.ts';

export const looseFiles: LooseFiles = {
  recognises: (path) => !!findEarlyRecord(path, isMessage),
  agentIn(path) {
    if (isWarmup(path)) return null;
    const first = findEarlyRecord(path, isMessage);
    // Client 1 wrote a sub-agent's records into the session's own file.
    if (!first?.isSidechain || findEarlyRecord(path, (record) => isMessage(record) && !record.isSidechain)) return null;
    const folder = /([0-9a-f-]{36})[\\/]subagents[\\/]/.exec(path)?.[1];
    return { id: agentIdOf(path), parent: folder ?? string(first.sessionId) ?? 'unknown' };
  },
  describe: (path) => describe(path, () => folderTitles(dirname(path))),
  sideFilesOf: (path) => [titleFileOf(path), `${sessionFolderOf(path)}.meta.json`],
  read: (path, agents, progress) => readSession(path, progress, agents),
};
