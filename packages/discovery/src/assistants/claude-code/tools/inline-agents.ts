import { type Fields, fields, type SessionEvent, string } from '@vibe-replay/model';
import type { AgentThread } from '../../../kit/subagents.ts';
import type { LineEvents } from '../line-events.ts';
import type { Calls } from './calls.ts';

export interface LineReader {
  calls: Calls;
  lineEvents: LineEvents;
}

/**
 * Some versions repeat a sub-agent's calls and results in the session's progress lines.
 * Where the sub-agent's own file is missing, as in a transcript that was sent alone, those are all that is left of it.
 */
export class InlineAgents {
  private readonly agents = new Map<string, LineReader & { events: SessionEvent[] }>();

  constructor(private readonly newReader: () => LineReader) {}

  add(agentId: string, progress: Fields, lineId: string): void {
    const { cwd, gitBranch, data } = progress;
    const record: Fields = { cwd, gitBranch, ...fields(fields(data).message) };
    if (record.type !== 'user' && record.type !== 'assistant') return;
    const agent = this.agents.get(agentId) ?? { ...this.newReader(), events: [] };
    this.agents.set(agentId, agent);
    agent.events.push(...agent.lineEvents.of(record, string(record.uuid) ?? lineId));
  }

  finish(): AgentThread[] {
    return [...this.agents].map(([agentId, { calls, events }]) => {
      calls.finish();
      return { agentId, callId: null, task: null, events };
    });
  }
}
