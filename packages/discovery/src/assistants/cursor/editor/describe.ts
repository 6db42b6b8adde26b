import { type Fields, fields, isoTime, list, parseJson, records, string, strings } from '@vibe-replay/model';
import type { LiveDatabase, Query } from '@vibe-replay/platform';
import { busiest, type Place } from '../../../kit/places.ts';
import type { Progress } from '../../../kit/source.ts';
import { asText } from '../../../kit/values.ts';
import type { Chat } from '../chat.ts';
import { foldersOfIdentifier, hasNoFolder } from '../places.ts';
import { evidenceOf, foldersOfState, placeByEvidence } from './project.ts';
import { kinshipOf } from './relatives.ts';
import { bubblePrefix, IN_RANGE, itemAt, objectIn, rangeOf, timeOfBubble, VALUE, valueAt } from './rows.ts';
import { titleOfComposer, type Workspace } from './workspaces.ts';

/** A read must fit between two commits of a busy editor, so chats are described a few at a time. */
const CHATS_PER_READ = 20;

/** The few fields of a chat that listing needs. SQLite picks them out, so the rest never leaves it. */
const FIELDS = {
  name: 'name',
  createdAt: 'createdAt',
  lastUpdatedAt: 'lastUpdatedAt',
  workspaceIdentifier: 'workspaceIdentifier',
  first: 'fullConversationHeadersOnly[0].bubbleId',
  last: 'fullConversationHeadersOnly[#-1].bubbleId',
  inline: 'conversation[0]',
  children: 'subagentComposerIds',
  subagentInfo: 'subagentInfo',
  attached: 'allAttachedFileCodeChunksUris',
  state: 'conversationState',
  isAttempt: 'isBestOfNSubcomposer',
};

export const CHAT_QUERY = `SELECT CASE WHEN json_valid(${VALUE}) THEN json_extract(${VALUE}, ${Object.values(FIELDS)
  .map((path) => `'$.${path}'`)
  .join(', ')}) END, value IS NULL, length(CAST(value AS BLOB)) FROM cursorDiskKV WHERE key = ?`;

/** Every chat that has a row of its own or any bubble. No index is complete, so the keys are the list. */
function chatIds(database: LiveDatabase, idPrefix: string): string[] {
  return database.read((query) => {
    const ids = new Set(
      query(`SELECT key ${IN_RANGE}`, ...rangeOf(`composerData:${idPrefix}`)).map(([key]) =>
        String(key).slice('composerData:'.length),
      ),
    );
    // One seek for each chat steps over its bubbles.
    let [from, end] = rangeOf(`bubbleId:${idPrefix}`);
    for (;;) {
      const key = string(query(`SELECT key ${IN_RANGE} ORDER BY key LIMIT 1`, from, end)[0]?.[0]);
      if (!key) return [...ids];
      const id = key.split(':')[1] ?? '';
      ids.add(id);
      from = rangeOf(`bubbleId:${id}:`)[1];
      if (from <= key) from = `${key}\u{10ffff}`;
    }
  });
}

/** Both header indexes, which only add detail. The table is the newer, and wins. */
export function headersOf(database: LiveDatabase, tables: Set<string>, idPrefix: string): Map<unknown, Fields> {
  const listed = tables.has('ItemTable')
    ? records(fields(itemAt(database, 'composer.composerHeaders')).allComposers)
    : [];
  const headers = new Map(listed.map((header) => [header.composerId, header]));
  const sql = `SELECT composerId, workspaceId, isSubagent, ${VALUE} FROM composerHeaders WHERE composerId >= ? AND composerId < ?`;
  for (const [id, workspaceId, isSubagent, json] of tables.has('composerHeaders')
    ? database.read((query) => query(sql, ...rangeOf(idPrefix)))
    : []) {
    headers.set(id, { ...headers.get(id), ...objectIn(json), workspaceId, ...(isSubagent ? { isSubagent } : {}) });
  }
  return headers;
}

class Describer {
  private readonly byId: Map<unknown, Place[]>;
  private readonly byChat: Map<string, Place[]>;
  private readonly known: Place[];

  constructor(
    private readonly path: string,
    private readonly headers: Map<unknown, Fields>,
    workspaces: Workspace[],
  ) {
    this.byId = new Map(workspaces.map(({ id, folders }) => [id, folders]));
    this.byChat = new Map(workspaces.flatMap(({ chatIds, folders }) => chatIds.map((id) => [id, folders] as const)));
    this.known = workspaces.flatMap(({ folders }) => folders);
  }

  private place(query: Query, id: string, chat: Fields, header: Fields, isHollow: boolean): Place | undefined {
    const identifiers = [header.workspaceIdentifier, chat.workspaceIdentifier];
    const folders = [
      () => this.byId.get(header.workspaceId),
      ...identifiers.flatMap((each) => [() => foldersOfIdentifier(each), () => this.byId.get(fields(each).id)]),
      () => foldersOfState(chat.state),
      () => this.byChat.get(id),
    ].reduce<Place[] | undefined>((found, next) => (found?.length ? found : next()), undefined);
    const [only] = folders ?? [];
    if (isHollow || (only && folders?.length === 1 && !only.guessed)) return only;
    if (
      [header.workspaceId, ...identifiers.map((each) => fields(each).id)].some((each) => hasNoFolder(asText(each))) &&
      !only
    )
      return undefined;
    const evidence = evidenceOf(query, id, chat.attached);
    if (only && !only.guessed) return busiest(folders ?? [], evidence.paths);
    const inferred = placeByEvidence(evidence, this.known);
    return inferred ? { ...inferred, remote: only?.remote ?? inferred.remote } : only;
  }

  /** Null for a deleted chat, and for an empty tab with nothing to add to a transcript. */
  describe(query: Query, id: string): Chat | null {
    const [json, isDeleted, length] = query(CHAT_QUERY, `composerData:${id}`)[0] ?? [];
    if (isDeleted) return null;
    const isBroken = !json && !!length;
    const values = list(parseJson(string(json)));
    const chat: Fields = Object.fromEntries(Object.keys(FIELDS).map((name, index) => [name, values[index]]));
    const header = this.headers.get(id) ?? {};
    const name = chat.name || header.name;
    const bubble = (bubbleId: unknown): Fields[] =>
      [objectIn(valueAt(query, `${bubblePrefix(id)}${asText(bubbleId)}`)) ?? []].flat();
    // A chat that has lost its list of bubbles looks like an empty tab, until the bubbles are looked for.
    const survivors = (): Fields[] =>
      [`LIMIT 10`, 'DESC LIMIT 1']
        .flatMap((end) =>
          query(
            `SELECT ${VALUE} ${IN_RANGE} AND json_valid(${VALUE}) ORDER BY json_extract(${VALUE}, '$.createdAt') ${end}`,
            ...rangeOf(bubblePrefix(id)),
          ),
        )
        .map(([text]) => objectIn(text))
        .filter((each) => each !== null);
    const bubbles = chat.first
      ? [...(name ? [] : bubble(chat.first)), ...bubble(chat.last)]
      : chat.inline
        ? [fields(chat.inline)]
        : survivors();
    const isHollow = !chat.first && !bubbles.length && !isBroken;
    const place = this.place(query, id, chat, header, isHollow);
    if (isHollow && !name && !place) return null;
    const title = titleOfComposer(name, bubbles) || (isBroken ? 'A damaged chat' : '');
    const times = [chat.lastUpdatedAt, chat.createdAt, header.lastUpdatedAt]
      .map(isoTime)
      .concat(bubbles.map(timeOfBubble));
    return {
      layer: 'editor',
      path: this.path,
      // A bubble can be added, or written again under a new row id, with no change to the chat's time.
      revision: `${length} ${query(`SELECT count(*), max(rowid) ${IN_RANGE}`, ...rangeOf(bubblePrefix(id)))[0]} ${JSON.stringify(bubbles).length}`,
      id,
      title: chat.isAttempt ? `${title} (parallel attempt)` : title,
      isHollow,
      named: !!string(name)?.trim(),
      project: null,
      ...place,
      updatedAt: times.filter(Boolean).sort().at(-1) ?? null,
      children: strings(chat.children),
      ...kinshipOf(query, id, chat, header),
    };
  }
}

/** The chats of the editor's global database whose ids start with `idPrefix`. */
export function describeEditor(
  database: LiveDatabase,
  workspaces: Workspace[],
  idPrefix: string,
  progress: Progress,
): Chat[] {
  const tables = database.tables();
  if (!tables.has('cursorDiskKV')) return [];
  const ids = chatIds(database, idPrefix);
  if (!ids.length) return [];
  const describer = new Describer(database.path, headersOf(database, tables, idPrefix), workspaces);
  const chats: Chat[] = [];
  progress.start('Finding Cursor chats', ids.length);
  while (ids.length) {
    const batch = ids.splice(0, CHATS_PER_READ);
    chats.push(...database.read((query) => batch.flatMap((id) => describer.describe(query, id) ?? [])));
    progress.advance(batch.length);
  }
  return chats;
}
