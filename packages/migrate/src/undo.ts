import { rmdirSync, rmSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { entriesOf, statOf } from '@vibe-replay/discovery';
import { hashOfFile } from './install.ts';
import { type Item, ok, type Result, skip } from './item.ts';
import type { ChatRecord, Manifests } from './manifest.ts';

const GONE = skip('already gone');

function removal(
  manifests: Manifests,
  kind: 'chats' | 'plans',
  key: string,
  name: string,
  scriptKey: string | null,
): Item {
  const preview = (): Result => {
    const record = manifests.own[kind][key];
    if (!record || !statOf(record.dest)) return GONE;
    if (record.hashes.includes(hashOfFile(record.dest) ?? '')) return ok('remove');
    return skip(`${kind === 'chats' ? 'continued in Claude Code' : 'edited'}, and left as it is`);
  };
  const run = async (): Promise<Result> => {
    const planned = preview();
    const dest = manifests.own[kind][key]?.dest;
    if (!dest || (planned.status === 'skip' && planned !== GONE)) return planned;
    rmSync(dest, { force: true });
    if (kind === 'chats' && statOf(dirname(dest)) && !entriesOf(dirname(dest)).length) rmdirSync(dirname(dest));
    if (scriptKey) manifests.mirror(kind, scriptKey, null);
    delete manifests.own[kind][key];
    manifests.save();
    return planned === GONE ? GONE : ok('removed');
  };
  return { kind: kind === 'chats' ? 'chat' : 'plan', name, preview, run };
}

/** Each removes one file, if it is still byte for byte what we wrote. */
export const chatRemovals = (manifests: Manifests, isWanted: (key: string, record: ChatRecord) => boolean): Item[] =>
  Object.entries(manifests.own.chats)
    .filter(([key, record]) => isWanted(key, record))
    .map(([key, { title, transcript }]) => removal(manifests, 'chats', key, title, transcript));

export const planRemovals = (manifests: Manifests): Item[] =>
  Object.entries(manifests.own.plans).map(([source, { dest }]) =>
    removal(manifests, 'plans', source, basename(dest), source),
  );
