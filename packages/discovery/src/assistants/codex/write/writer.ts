import { commandTextIn } from '@vibe-replay/model';
import { filesBelow, pathsOf } from '@vibe-replay/platform';
import type { Writer } from '../../../kit/abilities.ts';
import { uuidOf } from '../../../kit/conversation/conversation.ts';
import { copyFile } from '../../../kit/conversation/copy-file.ts';
import { idFromName } from '../locate.ts';
import { homeOf, resumeArguments, roots } from '../places.ts';
import { transcriptOf } from './rollout.ts';

export const writer: Writer = {
  idFrom: (seed) => uuidOf(`codex ${seed}`),
  transcriptOf,
  placementOf({ id, lines, startedAt }, cwd, host) {
    const name = `rollout-${startedAt.slice(0, 19).replaceAll(':', '-')}-${id}.jsonl`;
    const path = pathsOf(host).join(homeOf(host), 'sessions', ...startedAt.slice(0, 10).split('-'), name);
    const file = copyFile(path, lines);
    // Codex moves a thread that is archived, compresses an old one, and goes on in a new file after a revert.
    const isElsewhere = (): boolean =>
      roots(host).some((root) => filesBelow(root).some((other) => other !== path && idFromName(other) === id));
    return {
      path,
      command: commandTextIn(cwd, resumeArguments(id)),
      isTaken: () => file.isTaken() || isElsewhere(),
      write: file.write,
    };
  },
};
