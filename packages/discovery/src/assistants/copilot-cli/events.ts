import type { Command } from '@vibe-replay/model';
import { compaction, type Fields, fields, notice, records, type SessionEvent, string, whole } from '@vibe-replay/model';
import { promptEvent, proseEvents, shellEvent } from '../../kit/events.ts';
import { unwrapped } from '../../kit/tags.ts';
import { integer, text } from '../../kit/values.ts';
import type { Calls } from './calls.ts';
import type { Requests } from './usage.ts';

/** One line of the log. */
export interface Logged {
  type: string;
  id: string;
  time: string | null;
  data: Fields;
}

export interface Reading {
  calls: Calls;
  requests: Requests;
  /** The model that was last chosen, for clients whose replies do not name theirs. */
  model: string | null;
  /** The user's own commands that have not ended, by call id. */
  userCommands: Map<unknown, Command>;
}

function senderOf({ source, isAutopilotContinuation }: Fields): string | null {
  if (isAutopilotContinuation) return 'Autopilot continued';
  if (!source || source === 'user') return null;
  if (text(source).startsWith('agent-')) return 'Message from another agent';
  return text(source).startsWith('skill-') ? 'Instructions from a skill' : 'Message from Copilot CLI';
}

/** Only a message without a `source` was typed. */
function userEvents({ id, time, data }: Logged, thread: SessionEvent[], calls: Calls): SessionEvent[] {
  const said = text(data.content);
  const images = calls.imagesOf(data.attachments);
  if (!said.trim() && !images.length) return [];
  const prompt = promptEvent(id, time, said, images, data.delivery === 'steering');
  const sender = senderOf(data);
  if (!sender) return [prompt];
  const isBrief = text(data.source).startsWith('agent-') && thread.every(({ type }) => type === 'notice');
  return [isBrief ? { ...prompt, delegated: true } : notice(id, time, 'automated', sender, unwrapped(said))];
}

function replyEvents({ id, time, data }: Logged, thread: SessionEvent[], reading: Reading): SessionEvent[] {
  const events: SessionEvent[] = [];
  const thought = text(data.reasoningText);
  const previous = thread.at(-1);
  // Some clients write the reasoning as an event of its own too.
  const isRepeated = previous?.type === 'thinking' && previous.text === thought;
  if (!isRepeated) events.push(...proseEvents('thinking', `${id}:thinking`, time, thought));
  events.push(...proseEvents('reply', id, time, text(data.content)));
  records(data.toolRequests).forEach((request, index) => {
    events.push(...reading.calls.start(`${id}:call${index + 1}`, time, request));
  });
  const { outputTokens } = data;
  reading.requests.add(id, time, string(data.model) ?? reading.model, { outputTokens }, events[0] ?? null);
  return events;
}

function compactionEvents({ id, time, data }: Logged, reading: Reading): SessionEvent[] {
  if (data.success === false) return [notice(id, time, 'apiError', 'Compaction failed', text(data.error))];
  const event = {
    ...compaction(id, time, string(data.summaryContent)),
    tokensBefore: whole(data.preCompactionTokens),
    tokensAfter: whole(data.postCompactionTokens),
  };
  const usage = fields(data.compactionTokensUsed);
  reading.requests.add(id, time, string(usage.model) ?? reading.model, usage, event);
  return [event];
}

function resultEvents({ id, time, data }: Logged, { calls, userCommands }: Reading): SessionEvent[] {
  const call = calls.complete(time, data);
  if (!call)
    return [notice(id, time, 'gap', 'The output of a call that was not recorded', text(fields(data.result).content))];
  const command = userCommands.get(data.toolCallId);
  if (command) command.output = call.output;
  userCommands.delete(data.toolCallId);
  return [];
}

/** What a line adds to a thread. Most lines are about hooks, permissions and settings, and add nothing. */
export function eventsOf(logged: Logged, thread: SessionEvent[], reading: Reading): SessionEvent[] {
  const { type, id, time, data } = logged;
  const { calls } = reading;
  switch (type) {
    case 'user.message':
      return userEvents(logged, thread, calls);
    case 'assistant.message':
      return replyEvents(logged, thread, reading);
    case 'assistant.reasoning':
      return proseEvents('thinking', id, time, text(data.content));
    case 'session.task_complete':
      return proseEvents('reply', id, time, text(data.summary));
    case 'tool.execution_start':
      return calls.start(id, time, data);
    case 'tool.execution_complete':
      return resultEvents(logged, reading);
    case 'tool.user_requested': {
      calls.start(id, time, data);
      const command = shellEvent(id, time, text(fields(data.arguments).command ?? data.toolName), null);
      reading.userCommands.set(data.toolCallId, command);
      return [command];
    }
    case 'system.notification':
      calls.endShell(fields(data.kind).shellId, integer(fields(data.kind).exitCode));
      return [notice(id, time, 'automated', 'Notification from Copilot CLI', unwrapped(text(data.content)))];
    case 'session.compaction_complete':
      return compactionEvents(logged, reading);
    case 'session.error':
    case 'subagent.failed':
      return [notice(id, time, 'apiError', text(data.message ?? data.error) || 'The request failed')];
    case 'abort':
      return [
        notice(id, time, 'interrupt', /^user/.test(text(data.reason)) ? 'Interrupted by the user' : 'Interrupted'),
      ];
    default:
      return [];
  }
}
