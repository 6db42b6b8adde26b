import { readFileSync, realpathSync } from 'node:fs';
import { isAbsolute, type Transcript, type Writer } from '@vibe-replay/discovery';
import type { Session } from '@vibe-replay/model';
import { expandHome, type Host, sha256, statOf } from '@vibe-replay/platform';

/** A project's folder as the client will name it, or `fallback` where the record has no usable one. */
export function workingDirectory(project: string | null, fallback: string, host: Host): string {
  const expanded = expandHome(project ?? '', host);
  const path = isAbsolute(expanded) ? expanded : fallback;
  // The terminal's picker hides a session whose drive letter is in lower case.
  return (statOf(path) ? realpathSync(path) : path).replace(/^[a-z]:/, (drive) => drive.toUpperCase());
}

export const hashOfFile = (path: string): string | null => (statOf(path)?.isFile() ? sha256(readFileSync(path)) : null);

/** A copy's id is never its original's, so that installing it cannot hide or replace that. */
export function copyOf(
  writer: Writer,
  session: Session,
  cwd: string,
  host: Host,
  number = 0,
): Transcript & { id: string } {
  const id = writer.idFrom(
    JSON.stringify([session.source, session.id, cwd, session.events.length, session.leftOut, number]),
  );
  return { id, ...writer.transcriptOf(session, id, cwd, host.now()) };
}

/** Puts a copy where the client looks. It replaces nothing: beside a copy that differs, it takes a new id. */
export async function install(
  writer: Writer,
  session: Session,
  cwd: string,
  host: Host,
): Promise<Transcript & { id: string; path: string; command: string }> {
  for (let number = 0; ; number++) {
    const copy = copyOf(writer, session, cwd, host, number);
    const { path, command, isTaken, write } = writer.placementOf(copy, cwd, host);
    if (await isTaken()) continue;
    write();
    return { ...copy, path, command };
  }
}
