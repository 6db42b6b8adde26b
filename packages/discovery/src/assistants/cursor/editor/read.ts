import {
  compareText,
  type Fields,
  fields,
  isoTime,
  list,
  MAX_AGENT_DEPTH,
  parseJson,
  records,
  string,
} from '@vibe-replay/model';
import type { LiveDatabase } from '@vibe-replay/platform';
import type { AgentThread } from '../../../kit/subagents.ts';
import { asText, copyKeyOf } from '../../../kit/values.ts';
import type { Chat, ChatReading, Conversation } from '../chat.ts';
import { afterTurns } from '../copies.ts';
import { userFolderOf } from '../locate.ts';
import { bubbleEvents, type EditorReading, GAP } from './bubbles.ts';
import { headersOf } from './describe.ts';
import { isSideChat } from './relatives.ts';
import { bubblePrefix, IN_RANGE, isUserBubble, objectIn, rangeOf, timeOfBubble, VALUE, valueAt } from './rows.ts';
import { SideStores } from './side-stores.ts';
import { oldChats } from './workspaces.ts';

interface Stored {
  composer: Fields;
  bubbles: Fields[];
}

export const BUBBLES_QUERY = `SELECT key, ${VALUE}, rowid ${IN_RANGE}`;

/** A chat and its bubbles, from one commit. They are parsed afterwards, to keep the read short. */
function loadChat(database: LiveDatabase, id: string, { builder, used }: ChatReading, fallback?: Fields): Stored {
  used?.chatIds.add(id);
  const prefix = bubblePrefix(id);
  const { json, rows } = database.read((query) => ({
    json: valueAt(query, `composerData:${id}`),
    rows: query(BUBBLES_QUERY, ...rangeOf(prefix)),
  }));
  const composer: Fields = { ...(objectIn(json) ?? fallback), composerId: id };
  const isBroken = json && !objectIn(json);
  if (isBroken && !rows.length) return { composer, bubbles: [{ [GAP]: 'in a record that is not valid JSON' }] };
  if (isBroken) builder.warn(`The record of chat ${id} is not valid JSON.`);
  const texts = new Map(rows.map(([key, text]) => [String(key).slice(prefix.length), text]));
  const gap = (bubbleId: string): Fields => ({
    bubbleId,
    [GAP]: texts.get(bubbleId) ? 'not valid JSON' : 'missing from the database',
  });
  const bubbleAt = (bubbleId: string): Fields =>
    objectIn(texts.get(bubbleId)) ?? records([fields(composer.conversationMap)[bubbleId]])[0] ?? gap(bubbleId);

  // The list of headers is the order. Rows that it does not name are left over from regenerated turns.
  const headers = records(composer.fullConversationHeadersOnly);
  if (headers.length) {
    return {
      composer,
      bubbles: headers.map(({ bubbleId, createdAt }) => ({ createdAt, bubbleId, ...bubbleAt(asText(bubbleId)) })),
    };
  }
  if (records(composer.conversation).length) return { composer, bubbles: records(composer.conversation) };

  let time = '';
  const recovered = rows
    .filter(([, text]) => text)
    .sort((a, b) => Number(a[2]) - Number(b[2]))
    .map(([key]) => {
      const bubbleId = String(key).slice(prefix.length);
      const bubble = { bubbleId, ...bubbleAt(bubbleId) };
      time = timeOfBubble(bubble) ?? time;
      return { bubble, time };
    })
    .sort((a, b) => compareText(a.time, b.time));
  if (recovered.length)
    builder.warn(
      `Chat ${id} had lost its list of messages. It was recovered from them by time, and may include regenerated turns.`,
    );
  return { composer, bubbles: recovered.map(({ bubble }) => bubble) };
}

/** In early 2026 a sub-agent's chat could be embedded in the bubble of its call. */
function embeddedChats(bubbles: Fields[], reading: ChatReading): [string, Fields][] {
  return bubbles.flatMap(({ bubbleId, toolFormerData }): [string, Fields][] => {
    const id = toolFormerData ? reading.agentIds.get(asText(bubbleId)) : undefined;
    return id ? [[id, fields(parseJson(string(fields(fields(toolFormerData).additionalData).composerData)))]] : [];
  });
}

function branchOf(composer: Fields): string | null {
  const tracked = records(records(composer.trackedGitRepos)[0]?.branches).at(-1)?.branchName;
  return string(composer.committedToBranch || composer.createdOnBranch || tracked);
}

export function readEditor(
  database: LiveDatabase,
  { id, layer, forkOf, copiedTurns = 0, holdsSideChats }: Chat,
  chatReading: ChatReading,
): Conversation {
  const userFolder = userFolderOf(database.path);
  const reading: EditorReading = {
    ...chatReading,
    row(key) {
      chatReading.used?.keys.add(key);
      return layer === 'editor' ? database.read((query) => valueAt(query, key)) : null;
    },
    userFolder,
    sideStores: userFolder ? new SideStores(userFolder, chatReading.used?.files) : null,
  };
  const old = layer === 'workspace' ? (oldChats(database).find(({ composerId }) => composerId === id) ?? {}) : null;
  const chat = old ? { composer: old, bubbles: records(old.conversation) } : loadChat(database, id, reading);
  chat.bubbles = afterTurns(chat.bubbles, copiedTurns, isUserBubble);
  const events = bubbleEvents(chat.composer, chat.bubbles, reading);
  // A side chat shows its copied turns once its parent is deleted, but an archive may still have the parent.
  events.forEach((event, index) => {
    if (event.time) event.copyKey = copyKeyOf(`${forkOf ?? id} ${event.time} ${event.type} ${index}`);
  });

  const threads: AgentThread[] = [];
  const sideChats: string[] = [];
  const seen = new Set([id]);
  const headers = old ? [] : [...headersOf(database, database.tables(), '')];
  const addChildren = ({ composer, bubbles }: Stored, depth: number): void => {
    const byHeader = headers.flatMap(([child, header]) =>
      fields(header.subagentInfo).parentComposerId === composer.composerId ? [child] : [],
    );
    const listed = [...list(composer.subagentComposerIds), ...byHeader].map((child) => [asText(child), {}] as const);
    for (const [childId, embedded] of [...embeddedChats(bubbles, reading), ...listed]) {
      if (seen.has(childId) || depth > MAX_AGENT_DEPTH) continue;
      seen.add(childId);
      const child = loadChat(database, childId, reading, embedded);
      const header = headers.find(([each]) => each === childId)?.[1];
      if (!holdsSideChats && [child.composer.subagentInfo, header?.subagentInfo].some(isSideChat))
        sideChats.push(childId);
      if (!child.bubbles.length || sideChats.includes(childId)) continue;
      const events = bubbleEvents(child.composer, child.bubbles, reading);
      threads.push({ agentId: childId, callId: null, task: string(child.composer.name), events });
      addChildren(child, depth + 1);
    }
  };
  if (!old) addChildren(chat, 1);
  const { composer } = chat;
  return {
    events,
    threads,
    sideChats,
    title: string(composer.name) ?? '',
    branch: branchOf(composer),
    startedAt: isoTime(composer.createdAt),
  };
}
