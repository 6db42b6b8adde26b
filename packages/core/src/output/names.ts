import { extname } from 'node:path';
import { findSessions } from '@vibe-replay/catalogue';
import { isReplayFile, type Listing, mayHaveComments, openFile, sessionKey } from '@vibe-replay/discovery';
import { type Host, isSameFile, statOf } from '@vibe-replay/platform';

export const isSource = (path: string, sources: Listing[]): boolean =>
  sources.some((source) => isSameFile(path, source.path));

/** Whether the record of each session in a replay is among `known`, or can still be found. */
async function canBeMadeAgain(path: string, known: Listing[], host: Host): Promise<boolean> {
  const held = await openFile(path, host).catch(() => null);
  if (!held) return false;
  for (const session of held) {
    const isRecord = (other: Listing): boolean => !other.bundled && sessionKey(other) === sessionKey(session);
    if (known.some(isRecord)) continue;
    const { listings } = await findSessions(host, { source: session.source, idPrefix: session.id.toLowerCase() });
    if (!listings.some(isRecord)) return false;
  }
  return true;
}

/** A default name replaces only a replay that can be made again. Otherwise it takes the next free number. */
export async function freeName(path: string, known: Listing[], host: Host): Promise<string> {
  const extension = extname(path);
  for (let number = 1; ; number++) {
    const name = number === 1 ? path : `${path.slice(0, path.length - extension.length)}-${number}${extension}`;
    const stat = statOf(name);
    if (!stat) return name;
    const isPlainReplay = stat.isFile() && isReplayFile(name) && !mayHaveComments(name);
    if (isPlainReplay && !isSource(name, known) && (await canBeMadeAgain(name, known, host))) return name;
  }
}
