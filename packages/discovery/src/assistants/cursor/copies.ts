/** Cursor copies a chat's history into side chats, forked sub-agents and other workspaces. This module keeps it from counting twice. */

import { grouped, type SessionEvent } from '@vibe-replay/model';
import { digest } from '@vibe-replay/platform';
import type { AgentThread } from '../../kit/subagents.ts';
import { byFullness, type Chat } from './chat.ts';

/** How many items two lists have in common at their start. */
export function sharedStart(a: string[], b: string[]): number {
  const index = a.findIndex((item, at) => item !== b[at]);
  return index < 0 ? a.length : index;
}

/** The messages that follow the first `count` turns. */
export function afterTurns<Message>(
  messages: Message[],
  count: number,
  opensTurn: (each: Message) => boolean,
): Message[] {
  if (!count) return messages;
  const firstOwn = messages.filter(opensTurn)[count];
  return firstOwn ? messages.slice(messages.indexOf(firstOwn)) : [];
}

/** The id that Cursor knows a chat by, without what `separateNamesakes` added, or the start of that. */
export const recordedId = (id: string): string => id.replace(/_[0-9a-f]{0,6}$/, '');

/** Each prompt is its time, a space, and a hash of its text. */
type PromptsOf = (chat: Chat) => Promise<string[]>;

async function separate(namesakes: Chat[], promptsOf: PromptsOf): Promise<void> {
  const records: { chat: Chat; prompts: string[] }[] = [];
  for (const chat of namesakes) records.push({ chat, prompts: await promptsOf(chat) });
  const startOf = ([first = '']: string[]): string => first.split(' ')[0] ?? '';
  records.sort(
    (a, b) =>
      Number(!a.prompts.length) - Number(!b.prompts.length) ||
      startOf(a.prompts).localeCompare(startOf(b.prompts)) ||
      b.prompts.length - a.prompts.length,
  );
  records.forEach(({ chat, prompts }, index) => {
    const [closest] = records
      .slice(0, index)
      .map((earlier) => ({ ...earlier, shared: sharedStart(prompts, earlier.prompts) }))
      .sort((a, b) => b.shared - a.shared);
    if (!closest) return;
    if (closest.shared === prompts.length) {
      chat.id = closest.chat.id;
      chat.isLesser = prompts.length < closest.prompts.length;
      return;
    }
    chat.id += `_${digest('sha1', prompts.slice(0, closest.shared + 1).join()).slice(0, 6)}`;
    if (closest.shared) Object.assign(chat, { forkOf: closest.chat.id, copiedTurns: closest.shared });
  });
}

/**
 * A chat that is resumed or copied in another folder has a second store or transcript under the same id.
 * The record that starts first keeps the id. Any other with turns of its own gets an id of its own.
 */
export async function separateNamesakes(chats: Chat[], promptsOf: PromptsOf): Promise<void> {
  const spoken = chats.filter((chat) => !chat.isHollow);
  for (const layers of grouped(spoken, ({ id }) => id).values()) {
    const fullest = layers.sort(byFullness)[0]?.layer;
    const namesakes = layers.filter(({ layer }) => layer === fullest);
    if (namesakes.length > 1 && (fullest === 'store' || fullest === 'transcript')) await separate(namesakes, promptsOf);
  }
}

/** A forked sub-agent's record opens with its parent's history. Its own part starts at this message. */
export const isForkBrief = (event: SessionEvent): boolean =>
  event.type === 'prompt' && event.text.startsWith('You are the forked subagent');

/** The parent's steps in the latest turn that this prompt opened. Null if it has no such turn. */
function turnOpenedBy(prompt: string, parent: SessionEvent[]): SessionEvent[] | null {
  const start = parent.findLastIndex((event) => event.type === 'prompt' && event.text === prompt);
  const end = parent.findIndex((event, index) => index > start && event.type === 'prompt');
  return start < 0 ? null : parent.slice(start, end < 0 ? undefined : end);
}

/** Cuts the parent's history from each forked sub-agent, and ties it to its call where only one can have started it. */
export function trimForks(parent: SessionEvent[], threads: AgentThread[], agentIds: Map<string, string>): void {
  const forksByTurn = new Map<string, AgentThread[]>();
  for (const thread of threads) {
    const start = Math.max(thread.events.findIndex(isForkBrief), 0);
    const inherited = thread.events.slice(0, start).findLast((event) => event.type === 'prompt');
    if (!inherited || !turnOpenedBy(inherited.text, parent)) continue;
    thread.events = thread.events.slice(start);
    forksByTurn.set(inherited.text, [...(forksByTurn.get(inherited.text) ?? []), thread]);
  }
  const briefs = new Set(threads.map(({ events: [first] }) => first?.type === 'prompt' && first.text.trim()));
  for (const [prompt, [fork, ...otherForks]] of forksByTurn) {
    const [call, ...otherCalls] = (turnOpenedBy(prompt, parent) ?? []).filter(
      (event) =>
        event.type === 'tool' && event.kind === 'agent' && !agentIds.has(event.id) && !briefs.has(event.brief.trim()),
    );
    if (call && fork?.agentId && !otherCalls.length && !otherForks.length) agentIds.set(call.id, fork.agentId);
  }
}
