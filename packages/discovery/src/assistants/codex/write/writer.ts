import { commandTextIn } from '@vibe-replay/model';
import { filesBelow, type Host, pathsOf } from '@vibe-replay/platform';
import type { Writer } from '../../../kit/abilities.ts';
import { uuidOf } from '../../../kit/conversation/conversation.ts';
import { copyFile } from '../../../kit/conversation/copy-file.ts';
import { idFromName } from '../locate.ts';
import { homeOf, NAME_INDEX, resumeArguments, roots } from '../places.ts';
import { addName } from './names.ts';
import { providerIn } from './provider.ts';
import { rolloutOf } from './rollout.ts';

const inHome = (host: Host, ...names: string[]): string => pathsOf(host).join(homeOf(host), ...names);

const placementOf: Writer['placementOf'] = ({ id, lines, title, startedAt }, cwd, host) => {
  const name = `rollout-${startedAt.slice(0, 19).replaceAll(':', '-')}-${id}.jsonl`;
  const path = inHome(host, 'sessions', ...startedAt.slice(0, 10).split('-'), name);
  const file = copyFile(path, lines);
  // Codex moves a thread that is archived, compresses an old one, and goes on in a new file after a revert.
  const isElsewhere = (): boolean =>
    roots(host).some((root) => filesBelow(root).some((other) => other !== path && idFromName(other) === id));
  function write(): void {
    file.write();
    addName(inHome(host, NAME_INDEX), id, title, host.now());
  }
  return {
    path,
    command: commandTextIn(cwd, resumeArguments(id)),
    isTaken: () => file.isTaken() || isElsewhere(),
    write,
  };
};

export function writerFor(host: Host): Writer {
  const provider = providerIn(inHome(host, 'config.toml'));
  return {
    idFrom: (seed) => uuidOf(`codex ${seed}`),
    transcriptOf: (session, id, cwd, now) => rolloutOf(session, id, cwd, now, provider),
    placementOf,
  };
}
