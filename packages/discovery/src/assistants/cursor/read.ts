import { join } from 'node:path';
import { baseName, flatten, notice, plural, type Session, SessionBuilder, type SessionEvent } from '@vibe-replay/model';
import type { Host } from '@vibe-replay/platform';
import { LiveDatabase, Unreadable } from '@vibe-replay/platform';
import type { Description } from '../../kit/source.ts';
import { attachAgents } from '../../kit/subagents.ts';
import { readStore } from './agent/store.ts';
import { readTranscript, subagentThreads } from './agent/transcript.ts';
import { addImageFile, type Chat, type ChatReading, type Conversation, IDENTITY, type Used } from './chat.ts';
import { isForkBrief, trimForks } from './copies.ts';
import { readEditor } from './editor/read.ts';
import { projectFolderOf } from './locate.ts';

const ORIGINS: Record<Chat['layer'], string> = {
  editor: 'Read from the editor’s database (state.vscdb).',
  workspace: 'Read from an older chat in a workspace’s database (state.vscdb).',
  store: 'Read from the CLI’s database (store.db).',
  transcript: 'Read from an agent transcript.',
};

export async function readLayer(chat: Chat, reading: ChatReading, host: Host): Promise<Conversation> {
  if (chat.layer === 'transcript') return readTranscript(chat, reading);
  const conversation = await LiveDatabase.use(chat.path, host.platform, (database) =>
    chat.layer === 'store' ? readStore(database, reading, chat) : readEditor(database, chat, reading),
  );
  for (const { id, path } of chat.subagents ?? []) {
    try {
      const { events, title } = await LiveDatabase.use(path, host.platform, (database) =>
        readStore(database, reading, { idPrefix: `${id}:` }),
      );
      conversation.threads.push({ agentId: id, callId: null, task: title || null, events });
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      reading.builder.warn(`The store of sub-agent ${id} was passed over: ${error.reason}.`);
    }
  }
  return conversation;
}

/** A sub-agent that is read by itself was asked by its parent. What a forked one inherited was typed by the user. */
function markDelegation(events: SessionEvent[], isChild: boolean): void {
  const fork = events.findIndex(isForkBrief);
  const brief = fork < 0 && isChild ? events.findIndex((event) => event.type === 'prompt') : fork;
  events.forEach((event, index) => {
    if (brief < 0 || index < brief || event.type !== 'prompt') return;
    if (index === brief) event.delegated = true;
    else if (isChild)
      events[index] = notice(event.id, event.time, 'automated', 'Message from the parent agent', event.text);
  });
}

export function readingOf(chats: Chat[], { project }: Description, builder: SessionBuilder, used?: Used): ChatReading {
  const transcript = chats.find(({ layer }) => layer === 'transcript')?.path;
  const folder = transcript && projectFolderOf(transcript);
  return {
    builder,
    project,
    used,
    agentIds: new Map(),
    addImageFile: (path) => addImageFile(folder ? join(folder, 'assets', baseName(path)) : null, { builder, used }),
  };
}

/** Gives an event without a time that of a neighbour, and marks it. A prompt is nearer to what follows it. */
function inferTimes(events: SessionEvent[], start: string | null): void {
  const next: (string | null)[] = [];
  for (let index = events.length - 1; index >= 0; index--)
    next[index] = events[index]?.time ?? (events[index + 1]?.type === 'prompt' ? null : (next[index + 1] ?? null));
  let time = start ?? events.find((event) => event.time)?.time ?? null;
  events.forEach((event, index) => {
    time = event.time ?? ((event.type === 'prompt' && next[index]) || time);
    if (time && !event.time) Object.assign(event, { time, timeInferred: true });
  });
}

function noteOmissions(session: Session): Session {
  const events = flatten(session.events);
  const calls = events.filter((event) => event.type === 'tool');
  const inferred = events.filter((event) => event.timeInferred || !event.time).length;
  const missing = [
    calls.some((call) => call.outcome === 'unknown') &&
      (calls.every((call) => call.output === null) ? 'tool results' : 'some tool results'),
    inferred > 0 && (inferred === events.length ? 'times' : 'some times'),
    !session.models.length && 'the model',
    !session.usage.length && 'token usage',
  ].filter(Boolean);
  const notes = [
    missing.length > 0 && `Cursor did not record ${missing.join(', ').replace(/, (?!.*, )/, ' or ')}.`,
    session.usage.length > 0 &&
      'Cursor recorded tokens for some replies only, and not their caching. Cost is at the model’s list price, not Cursor’s.',
  ];
  return { ...session, notes: [...session.notes, ...notes.flatMap((note) => note || [])] };
}

/** Reads the fullest layer that has the chat. Layers are never interleaved: matching their turns would be guessing. */
export async function readChat(
  chats: Chat[],
  description: Description & { guessed?: boolean },
  host: Host,
): Promise<Session> {
  const transcript = chats.find(({ layer }) => layer === 'transcript')?.path;
  const passedOver: string[] = [];
  for (const [index, chat] of chats.entries()) {
    const builder = new SessionBuilder();
    const reading = readingOf(chats, description, builder);
    const isLast = index === chats.length - 1;
    builder.note(ORIGINS[chat.layer]);
    let conversation: Conversation;
    try {
      conversation = await readLayer(chat, reading, host);
    } catch (error) {
      if (isLast || !(error instanceof Unreadable)) throw error;
      passedOver.push(`${baseName(chat.path)} was passed over: ${error.reason}.`);
      continue;
    }
    const { events, threads, sideChats, title, branch, startedAt } = conversation;
    if (!isLast && events.every((event) => event.type === 'notice')) {
      passedOver.push(`${baseName(chat.path)} holds none of this chat’s messages.`);
      continue;
    }
    for (const damage of passedOver) builder.warn(damage);
    if (description.guessed) builder.note('The project was not recorded, and is a guess.');

    const others = (transcript ? subagentThreads(transcript, reading) : []).filter(
      ({ agentId }) => !threads.some((known) => known.agentId === agentId) && !sideChats?.includes(agentId ?? ''),
    );
    if (others.length && chat.layer !== 'transcript') builder.note('Some sub-agents were read from their transcripts.');
    if (chat.copiedTurns)
      builder.note(
        `It follows ${plural(chat.copiedTurns, 'turn')} of session ${chat.forkOf}. Look there for its start.`,
      );
    trimForks(events, [...threads, ...others], reading.agentIds);
    markDelegation(events, chats.some(({ isChild }) => isChild) && !chat.forkOf);
    attachAgents(events, [...threads, ...others], (call) => reading.agentIds.get(call.id), builder);
    for (const call of flatten(events)) {
      if (call.type === 'tool' && call.kind === 'agent')
        call.output ??= call.events.findLast((event) => event.type === 'reply')?.text ?? null;
    }
    inferTimes(flatten(events), startedAt);
    builder.usageIsPartial = true;
    const { id, project, remote = null, updatedAt } = description;
    const named = title || chats.find((each) => each.named)?.title || '';
    const header = { id, ...IDENTITY, title: named, project, remote, branch, updatedAt, forkOf: chat.forkOf ?? null };
    return noteOmissions(builder.finish(header, events));
  }
  throw new Error('A chat has no layer.');
}
