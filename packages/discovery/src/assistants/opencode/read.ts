import {
  fields,
  flatten,
  grouped,
  isoTime,
  pathKey,
  plural,
  type Session,
  SessionBuilder,
  type SessionEvent,
  string,
} from '@vibe-replay/model';
import { abandonFrom } from '../../kit/events.ts';
import type { Identity } from '../../kit/source.ts';
import { asDelegated, attachAgents } from '../../kit/subagents.ts';
import { copyKeyOf } from '../../kit/values.ts';
import { turnFiles } from './edits.ts';
import { asUserCommand, copiedEvents, copiedPart, isUserShell, promptEvents, replyEvents } from './messages.ts';
import { type Family, folderOf, type Info, type Message } from './records.ts';
import { Requests } from './usage.ts';

interface Reading {
  builder: SessionBuilder;
  requests: Requests;
  /** The child session of each call that started one. */
  agentIds: Map<string, string | undefined>;
  /** The files that the client saw change, by whatever means. */
  changed: Set<string>;
}

/** The parts of a message whose own record is damaged still tell whose it is. */
const isPrompt = ({ data, parts }: Message): boolean =>
  data ? data.role === 'user' : !parts.some((part) => /^(?:step-|tool|reasoning)/.test(string(part.data?.type) ?? ''));

/** Each prompt with the model's steps that name it. A step whose prompt is gone stays where it is. */
function turnsOf(messages: Message[]): Message[][] {
  const prompts = new Set<unknown>();
  const turnOf = new Map<Message, unknown>();
  let latest: unknown;
  for (const message of messages) {
    if (isPrompt(message)) {
      latest = message.id;
      prompts.add(latest);
    }
    turnOf.set(message, prompts.has(message.data?.parentID) && !isPrompt(message) ? message.data?.parentID : latest);
  }
  return [...grouped(messages, (message) => turnOf.get(message)).values()];
}

function eventsOf({ directory, revert, version }: Info, messages: Message[], reading: Reading): SessionEvent[] {
  const { builder, requests, agentIds } = reading;
  const folder = directory ?? folderOf(messages);
  const events: SessionEvent[] = [];
  let undoneFrom = -1;
  let busyUntil = '';
  for (const turn of turnsOf(messages)) {
    const worktree = string(fields(turn.at(-1)?.data?.path).root) ?? folder;
    const context = { builder, folder, files: turnFiles(turn[0]?.data ?? {}, worktree) };
    for (const message of turn) {
      for (const { id } of [message, ...message.parts].filter(({ data }) => !data)) {
        builder.warn(`Record ${id} is damaged and was skipped.`);
        builder.usageIsPartial = true;
      }
      let own: SessionEvent[];
      const copied = copiedPart(message);
      // A digest is read like any summary, which completes the compaction before it.
      if (copied && message.data?.summary !== true) own = copiedEvents(message, copied, builder);
      else if (isPrompt(message)) own = promptEvents(message, !!message.time && message.time < busyUntil, builder);
      else {
        own = replyEvents(message, events.at(-1), context);
        if (turn[0] && isUserShell(turn[0])) own = own.map(asUserCommand);
        if (!copied) requests.add(message, version, own[0] ?? events.at(-1) ?? null);
        busyUntil = isoTime(fields(message.data?.time).completed) ?? '';
      }
      if (message.id === revert.messageID) {
        const part = own.findIndex(({ id }) => id === revert.partID);
        undoneFrom = events.length + Math.max(part, 0);
      }
      for (const { id, data } of message.parts)
        agentIds.set(id, string(fields(fields(data?.state).metadata).sessionId) ?? undefined);
      for (const event of own) events.push(event);
    }
    if (undoneFrom < 0) for (const file of context.files.keys()) reading.changed.add(file);
  }
  // What the user undid stays in the store until their next prompt.
  if (undoneFrom >= 0) abandonFrom(events, undoneFrom);
  return events;
}

export function readSession(
  identity: Identity,
  [head, ...children]: Family,
  messagesOf: (id: string) => Message[],
): Session {
  const builder = new SessionBuilder();
  const reading: Reading = { builder, requests: new Requests(builder, head), agentIds: new Map(), changed: new Set() };
  const messages = messagesOf(head.id);
  const own = eventsOf(head, messages, reading);
  // A sub-agent whose parent is gone has only that parent's messages for prompts.
  const events = head.parentId ? asDelegated(own) : own;
  // A fork's copies have new ids, but keep their times and order.
  flatten(events)
    .filter(({ type }) => type !== 'abandoned')
    .forEach((event, index) => {
      if (event.time) event.copyKey = copyKeyOf(`${event.time} ${event.type} ${index}`);
    });
  const threads = children.map((child) => ({
    agentId: child.id,
    callId: null,
    task: child.title || null,
    events: eventsOf(child, messagesOf(child.id), reading),
  }));
  attachAgents(events, threads, (call) => reading.agentIds.get(call.id), builder);
  const project = head.directory ?? folderOf(messages);
  const { id, title, forkOf = null } = head;
  const session = builder.finish(
    { id, ...identity, title, project, forkOf, reportedCostUsd: reading.requests.costUsd },
    events,
  );
  for (const { path } of session.changes) reading.changed.delete(pathKey(path));
  if (reading.changed.size)
    session.notes.push(
      `Changes leaves out ${plural(reading.changed.size, 'file')} that changed by other means than an edit.`,
    );
  return session;
}
