import { fields, records, SessionBuilder } from '@vibe-replay/model';
import type { Host } from '@vibe-replay/platform';
import { excerptOf, isFile, LiveDatabase, type NewRow, type Rows } from '@vibe-replay/platform';
import type { Description, Part } from '../../kit/source.ts';
import { asText } from '../../kit/values.ts';
import { subagentThreads } from './agent/transcript.ts';
import type { Chat, Used } from './chat.ts';
import { itemAt, rangeOf } from './editor/rows.ts';
import { metaFileOf, subagentTranscripts } from './locate.ts';
import { readingOf, readLayer } from './read.ts';

/** The kinds of row whose keys go on with a chat's id. */
const KINDS_OF_ROW = [
  'bubbleId',
  'checkpointId',
  'codeBlockDiff',
  'codeBlockPartialInlineDiffFates',
  'messageRequestContext',
  'ofsContent',
];

/** Items that list many chats in one value: the key, the list, and the field that names a chat. */
const SHARED_ITEMS = [
  ['composer.composerHeaders', 'allComposers', 'composerId'],
  ['composer.composerData', 'allComposers', 'composerId'],
  ['workbench.panel.aichat.view.aichat.chatdata', 'tabs', 'tabId'],
] as const;

const AMONG = 'IN (SELECT value FROM json_each(?))';

/** `ItemTable` also holds login tokens, so none of its rows is copied: these chats are cut out of the known lists. */
function ownItems(database: LiveDatabase, ids: string[]): NewRow[] {
  return (database.tables().has('ItemTable') ? SHARED_ITEMS : []).flatMap(([key, name, idField]): NewRow[] => {
    const own = records(fields(itemAt(database, key))[name]).filter((chat) => ids.includes(asText(chat[idField])));
    return own.length ? [['ItemTable', key, JSON.stringify({ [name]: own })]] : [];
  });
}

function editorExcerpt(database: LiveDatabase, { chatIds, keys }: Used): Promise<Uint8Array> {
  const ids = [...chatIds];
  const prefixes = ids.flatMap((id) => KINDS_OF_ROW.map((kind) => `${kind}:${id}:`));
  const rows: Rows[] = [
    ...prefixes.map((prefix): Rows => ['cursorDiskKV', 'key >= ? AND key < ?', ...rangeOf(prefix)]),
    ['cursorDiskKV', `key ${AMONG}`, JSON.stringify([...ids.map((id) => `composerData:${id}`), ...keys])],
    ['composerHeaders', `composerId ${AMONG}`, JSON.stringify(ids)],
    ['ItemTable', 'false'],
  ];
  return excerptOf(database, rows, ownItems(database, ids));
}

const WHOLE_STORE: Rows[] = [
  ['meta', 'true'],
  ['blobs', 'true'],
];

/** Every layer of a chat. Which shared rows and side files belong to it is learnt by reading it. */
export async function partsOfChat(layers: Chat[], description: Description, host: Host): Promise<Part[]> {
  const files = new Set<string>();
  const excerpts: Part[] = [];
  for (const chat of layers) {
    const { layer, path, id } = chat;
    const used: Used = { files, chatIds: new Set([id]), keys: new Set() };
    const reading = readingOf(layers, description, new SessionBuilder(), used);
    await readLayer(chat, reading, host);
    if (layer === 'transcript') {
      subagentThreads(path, reading);
      for (const file of [path, ...subagentTranscripts(path)]) files.add(file);
      continue;
    }
    for (const each of [chat, ...(chat.subagents ?? [])]) {
      if (layer === 'store') files.add(metaFileOf(each.path));
      const excerpt = await LiveDatabase.use(each.path, host.platform, (database) =>
        layer === 'store' ? excerptOf(database, WHOLE_STORE) : editorExcerpt(database, used),
      );
      excerpts.push({ path: each.path, excerpt });
    }
  }
  return [...excerpts, ...[...files].flatMap((path) => (isFile(path) ? { path } : []))];
}
