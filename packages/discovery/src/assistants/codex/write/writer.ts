import { appendFileSync, rmSync } from 'node:fs';
import { cannotWrite, commandTextIn } from '@vibe-replay/model';
import { causeOf, filesBelow, type Host, isFile, pathsOf, readText, statOf } from '@vibe-replay/platform';
import type { Writer } from '../../../kit/abilities.ts';
import { lineOf, uuidOf } from '../../../kit/conversation/conversation.ts';
import { copyFile } from '../../../kit/conversation/copy-file.ts';
import { idFromName } from '../locate.ts';
import { homeOf, NAME_INDEX, resumeArguments, roots } from '../places.ts';
import { providerIn } from './provider.ts';
import { rolloutOf } from './rollout.ts';

/** Gives a thread its name in the picker, unless it has one. A running Codex appends to this list too, so it is never replaced. */
function addName(index: string, id: string, name: string, now: number): void {
  const text = isFile(index) ? readText(index) : '';
  if (text.split('\n').some((line) => line.includes(id) && line.trimEnd().endsWith('}'))) return;
  const line = lineOf({ id, thread_name: name, updated_at: new Date(now).toISOString() });
  try {
    // A line that was cut short must not swallow this one.
    appendFileSync(index, text && !text.endsWith('\n') ? `\n${line}` : line, { mode: 0o600 });
  } catch (error) {
    if (statOf(index)?.size === 0) rmSync(index, { force: true });
    throw cannotWrite(index, causeOf(error), '', 'unwritable');
  }
}

const inCodexHome = (host: Host, ...names: string[]): string => pathsOf(host).join(homeOf(host), ...names);

const placementOf: Writer['placementOf'] = ({ id, lines, title, startedAt }, cwd, host) => {
  const name = `rollout-${startedAt.slice(0, 19).replaceAll(':', '-')}-${id}.jsonl`;
  const path = inCodexHome(host, 'sessions', ...startedAt.slice(0, 10).split('-'), name);
  const file = copyFile(path, lines);
  // Codex moves a thread that is archived, compresses an old one, and goes on in a new file after a revert.
  const isElsewhere = (): boolean =>
    roots(host).some((root) => filesBelow(root).some((other) => other !== path && idFromName(other) === id));
  return {
    path,
    command: commandTextIn(cwd, resumeArguments(id)),
    isTaken: () => file.isTaken() || isElsewhere(),
    write() {
      file.write();
      addName(inCodexHome(host, NAME_INDEX), id, title, host.now());
    },
  };
};

export function writerFor(host: Host): Writer {
  const provider = providerIn(inCodexHome(host, 'config.toml'));
  return {
    idFrom: (seed) => uuidOf(`codex ${seed}`),
    transcriptOf: (session, id, cwd, now) => rolloutOf(session, id, cwd, now, provider),
    placementOf,
  };
}
