import { lstatSync, rmdirSync, rmSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { type Listing, sessionKey } from '@vibe-replay/discovery';
import { entriesOf, statOf } from '@vibe-replay/platform';
import { copiesOf } from './copies.ts';
import { hashOfFile } from './install.ts';
import { type Item, ok, type Result, skip } from './item.ts';
import type { ChatRecord, Manifests } from './manifest.ts';
import { whyChatStays, whyPlanStays } from './originals.ts';

const GONE = skip('already gone');

function removal(
  manifests: Manifests,
  kind: 'chats' | 'plans',
  key: string,
  name: string,
  scriptKey: string | null,
  whyItStays: (path: string) => Promise<string | null>,
): Item {
  /** A chat that was being moved when a run was cut short is still in its old folder. */
  const files = (): { path: string; hash: string | null }[] => {
    const record = manifests.own[kind][key];
    if (record && 'sessionId' in record) return copiesOf(manifests.host, String(record.sessionId));
    return record && statOf(record.dest) ? [{ path: record.dest, hash: hashOfFile(record.dest) }] : [];
  };
  const verdict = async (found: ReturnType<typeof files>): Promise<Result> => {
    if (!found.length) return GONE;
    if (!found.every(({ hash }) => manifests.own[kind][key]?.hashes.includes(hash ?? '')))
      return skip(`${kind === 'chats' ? 'continued in Claude Code' : 'edited'}, and left as it is`);
    for (const { path } of found) {
      const reason = await whyItStays(path);
      if (reason) return skip(reason);
    }
    return ok('remove');
  };
  const preview = (): Promise<Result> => verdict(files());
  const run = async (): Promise<Result> => {
    const found = files();
    const planned = await verdict(found);
    if (!manifests.own[kind][key] || (planned.status === 'skip' && planned !== GONE)) return planned;
    for (const { path } of found) {
      rmSync(path, { force: true });
      const folder = dirname(path);
      // A folder that is a link, or that a link leads to, is the user's.
      if (kind === 'chats' && found.length === 1 && lstatSync(folder).isDirectory() && !entriesOf(folder).length)
        rmdirSync(folder);
    }
    if (scriptKey) manifests.script.mirror(kind, scriptKey, null);
    delete manifests.own[kind][key];
    manifests.save();
    return planned === GONE ? GONE : ok('removed');
  };
  return { kind: kind === 'chats' ? 'chat' : 'plan', name, preview, run };
}

/** Each removes one file, if it is still byte for byte what we wrote and one of the `live` sessions has all of it. */
export function chatRemovals(
  manifests: Manifests,
  live: Listing[],
  isWanted: (key: string, record: ChatRecord) => boolean,
): Item[] {
  const originals = new Map(live.map((listing) => [sessionKey(listing), listing]));
  return Object.entries(manifests.own.chats)
    .filter(([key, record]) => isWanted(key, record))
    .map(([key, record]) =>
      removal(manifests, 'chats', key, record.title, record.transcript, (path) =>
        whyChatStays(path, record, originals.get(key), manifests.host),
      ),
    );
}

export const planRemovals = (manifests: Manifests): Item[] =>
  Object.entries(manifests.own.plans).map(([source, { dest }]) =>
    removal(manifests, 'plans', source, basename(dest), source, async (path) => whyPlanStays(path, source)),
  );
