import type { LooseFiles } from '../../kit/abilities.ts';
import { describe } from './describe.ts';
import { idFromName, threadFiles } from './locate.ts';
import { readSession } from './read.ts';
import { headerOf, isRollout } from './records.ts';

export const looseFiles: LooseFiles = {
  recognises: isRollout,
  agentIn(path) {
    const { id, agent } = headerOf(path);
    return agent && { id: id ?? idFromName(path), parent: agent.parent ?? 'unknown' };
  },
  describe,
  sideFilesOf: (path) => threadFiles(path).slice(0, -1),
  read: (path, agents, progress) => readSession(path, progress, agents),
};
