import {
  at,
  flatten,
  MAX_AGENT_DEPTH,
  missingAgentsNote,
  notice,
  type SessionBuilder,
  type SessionEvent,
  type ToolOf,
} from '@vibe-replay/model';
import { promptEvent } from './events.ts';

/** A sub-agent's conversation, and whatever its files say about where it belongs. */
export interface AgentThread {
  agentId: string | null;
  callId: string | null;
  task: string | null;
  events: SessionEvent[];
}

const briefOf = ({ events: [first] }: AgentThread): string => (first?.type === 'prompt' ? first.text : '');

/** Marks the first prompt of a sub-agent that is read by itself. */
export function markBrief(events: SessionEvent[]): void {
  const brief = events.find((event) => event.type === 'prompt');
  if (brief) brief.delegated = true;
}

const fromParent = (event: SessionEvent): SessionEvent =>
  event.type === 'prompt'
    ? notice(event.id, event.time, 'automated', 'Message from the parent agent', event.text)
    : event;

/** The brief belongs to the call, and later messages come from the parent: none of them is the user's. */
const stepsOf = (thread: AgentThread): SessionEvent[] => thread.events.slice(briefOf(thread) ? 1 : 0).map(fromParent);

/** A sub-agent's events as a session of their own, for when its parent is missing. The brief is its request. */
export function asDelegated([first, ...rest]: SessionEvent[]): SessionEvent[] {
  if (!first) return [];
  const brief = first.type === 'notice' && first.kind === 'automated' ? first.detail : null;
  const opening = brief ? promptEvent(first.id, first.time, brief) : first;
  return [opening.type === 'prompt' ? { ...opening, delegated: true } : opening, ...rest.map(fromParent)];
}

/**
 * Nests each thread under the call that started it: by call id, else by agent id, else by its brief.
 * One that no call accounts for joins the main thread at its own time.
 */
export function attachAgents(
  events: SessionEvent[],
  threads: AgentThread[],
  agentIdOf: (call: ToolOf<'agent'>) => string | undefined,
  builder: SessionBuilder,
): void {
  const waiting = new Set(threads.filter((thread) => thread.events.length));
  const known = new Set(threads.map((thread) => thread.agentId));
  let missing = 0;

  const take = (test: (thread: AgentThread) => boolean): AgentThread | undefined => {
    for (const thread of waiting) if (test(thread) && waiting.delete(thread)) return thread;
    return undefined;
  };

  const attach = (level: SessionEvent[], depth: number): SessionEvent[] => {
    for (const call of flatten(level)) {
      if (call.type !== 'tool' || call.kind !== 'agent') continue;
      if (depth >= MAX_AGENT_DEPTH) {
        builder.note(`Sub-agents nested more than ${MAX_AGENT_DEPTH} deep are shown on the main thread.`);
        continue;
      }
      const agentId = agentIdOf(call);
      const started = call.outcome === 'ok' || call.outcome === 'unknown';
      const thread =
        take(({ callId }) => callId === call.id) ??
        take((thread) => thread.agentId === agentId) ??
        (agentId && known.has(agentId)
          ? undefined
          : take((thread) => !thread.callId && briefOf(thread).trim() === call.brief.trim()));
      if (thread) call.events = attach(stepsOf(thread), depth + 1);
      else if (started && !call.events.length && !known.has(agentId ?? '')) missing++;
    }
    return level;
  };

  attach(events, 0);
  for (const thread of waiting) {
    waiting.delete(thread);
    const { id, time } = thread.events[0] as SessionEvent;
    const later = time ? events.findIndex((event) => (event.time ?? '') > time) : -1;
    events.splice(later < 0 ? events.length : later, 0, {
      type: 'subagent',
      ...at(`${id}:agent`, time),
      task: thread.task ?? 'Sub-agent',
      brief: briefOf(thread),
      events: attach(stepsOf(thread), 1),
    });
  }
  if (!missing) return;
  builder.usageIsPartial = true;
  builder.note(missingAgentsNote(missing));
}
