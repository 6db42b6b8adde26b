import { readFileSync, realpathSync } from 'node:fs';
import { isAbsolute, transcriptPath } from '@vibe-replay/discovery';
import { commandTextIn, type Session, UserError } from '@vibe-replay/model';
import { expandHome, type Host, sha256, statOf, writeAtomically } from '@vibe-replay/platform';
import { idOf, type Transcript, transcriptOf } from '../../discovery/src/assistants/claude-code/write.ts';

/** A project's folder as the client will name it, or `fallback` where the record has no usable one. */
export function workingDirectory(project: string | null, fallback: string, host: Host): string {
  const expanded = expandHome(project ?? '', host);
  const path = isAbsolute(expanded) ? expanded : fallback;
  // The terminal's picker hides a session whose drive letter is in lower case.
  return (statOf(path) ? realpathSync(path) : path).replace(/^[a-z]:/, (drive) => drive.toUpperCase());
}

export const resumeCommand = (cwd: string, sessionId: string): string =>
  commandTextIn(cwd, ['claude', '--resume', sessionId]);

export const hashOfFile = (path: string): string | null => (statOf(path)?.isFile() ? sha256(readFileSync(path)) : null);

/** A copy's id is never its original's, so that installing it cannot hide or replace that. */
export function copyOf(session: Session, cwd: string, host: Host, number = 0): Transcript & { id: string } {
  const id = idOf(JSON.stringify([session.source, session.id, cwd, session.events.length, session.leftOut, number]));
  return { id, ...transcriptOf(session, id, cwd, host.now()) };
}

/** Puts a copy where the client looks. It replaces nothing: beside a copy that differs, it takes a new id. */
export function install(session: Session, cwd: string, host: Host): Transcript & { id: string; path: string } {
  for (let number = 0; ; number++) {
    const copy = copyOf(session, cwd, host, number);
    const path = transcriptPath(host, cwd, copy.id);
    const isTaken = (): boolean => statOf(path) !== null && hashOfFile(path) !== sha256(copy.lines);
    if (isTaken()) continue;
    writeAtomically(path, copy.lines, {
      beforeReplace() {
        if (isTaken()) throw new UserError(`${path} changed while it was being written. Try again.`);
      },
    });
    return { ...copy, path };
  }
}
