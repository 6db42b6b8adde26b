import { basename, dirname } from 'node:path';
import { type Fields, fields, isoTime, parseJson, shortTitle, string } from '@vibe-replay/model';
import type { Cell, LiveDatabase } from '@vibe-replay/platform';
import { decode, digest, readSideJson, statOf } from '@vibe-replay/platform';
import { local, type Place, placeOfUri } from '../../../kit/places.ts';
import { Proto } from '../../../kit/protobuf.ts';
import type { Chat, ChatReading, Conversation } from '../chat.ts';
import { metaFileOf } from '../locate.ts';
import { type Blobs, firstPrompt, messagesIn, type Part, ROOT, stateEvents, touchBlobs } from './state.ts';

/** Values are declared as blobs, but either kind occurs. */
const cellBytes = (cell: Cell | undefined): Uint8Array | undefined =>
  typeof cell === 'string' ? Buffer.from(cell) : cell instanceof Uint8Array ? cell : undefined;

/** The CLI's database for one chat. */
function open(database: LiveDatabase): { meta: Fields; root: Proto; blobs: Blobs; title: string } {
  const fetched = new Map<string, Uint8Array | undefined>();
  const blobs: Blobs = (id) => {
    if (!fetched.has(id))
      fetched.set(id, cellBytes(database.read((query) => query('SELECT data FROM blobs WHERE id = ?', id))[0]?.[0]));
    return fetched.get(id);
  };
  const text =
    string(database.read((query) => query("SELECT CAST(value AS TEXT) FROM meta WHERE key = '0'"))[0]?.[0]) ?? '';
  const meta = {
    ...readSideJson(metaFileOf(database.path)),
    ...fields(parseJson(text) ?? parseJson(decode(Buffer.from(text, 'hex')))),
  };
  const title = [meta.title, meta.name].map(string).find((name) => name && name !== 'New Agent') ?? '';
  return { meta, root: new Proto(blobs(string(meta.latestRootBlobId) ?? '')), blobs, title };
}

function projectOf(path: string, meta: Fields, root: Proto, blobs: Blobs): Place | null {
  const opening = root
    .ids(ROOT.messages)
    .slice(0, 3)
    .map((id) => decode(blobs(id) ?? new Uint8Array()));
  const stated = opening.map((json) => string(parseJson(`"${/Workspace Path: (.*?)\\n/.exec(json)?.[1] ?? ''}"`)));
  const places = [meta.cwd, ...root.texts(ROOT.workspaces), ...stated].flatMap((uri) => placeOfUri(uri) ?? []);
  // The folder above a chat's is the MD5 of its working directory, which settles between candidates.
  const confirmed = places.find(({ project }) => digest('md5', project) === basename(dirname(dirname(path))));
  return confirmed ? local(confirmed.project) : (places[0] ?? null);
}

export function describeStore(database: LiveDatabase): Chat {
  const { path } = database;
  const { meta, root, blobs, title } = open(database);
  const prompt = firstPrompt(root, blobs);
  const parentId = string(fields(meta.subagentInfo).parentAgentId);
  const written = Math.max(...[path, `${path}-wal`].map((file) => statOf(file)?.mtimeMs ?? 0));
  return {
    layer: 'store',
    path,
    id: string(meta.agentId) ?? basename(dirname(path)),
    title: title || shortTitle(prompt ?? ''),
    named: title !== '',
    isHollow: prompt === null,
    isChild: !!parentId,
    parentId,
    ...(projectOf(path, meta, root, blobs) ?? { project: null, remote: null }),
    updatedAt: isoTime(meta.updatedAtMs) ?? isoTime(written),
  };
}

export function storeMessages(database: LiveDatabase): Fields[] {
  const { root, blobs } = open(database);
  return messagesIn(root, blobs);
}

export function readStore(database: LiveDatabase, reading: ChatReading, part: Part): Conversation {
  const { meta, root, blobs, title } = database.read(() => {
    const store = open(database);
    touchBlobs(store.root, store.blobs);
    return store;
  });
  const { builder } = reading;
  const events = stateEvents(root, blobs, reading, part);
  const model = string(meta.lastUsedModel);
  if (model && model !== 'default') builder.models.add(model);
  const startedAt = isoTime(meta.createdAt ?? meta.createdAtMs ?? root.number(ROOT.start));
  return { events, title, branch: root.text(ROOT.branch) ?? null, startedAt, threads: [] };
}
