import {
  at,
  type Fields,
  fields,
  isoTime,
  MAX_AGENT_DEPTH,
  notice,
  records,
  type SessionEvent,
  string,
  type ToolCall,
  type ToolOf,
} from '@vibe-replay/model';
import { promptEvent, proseEvents, shellEvent, slashEvent } from '../../kit/events.ts';
import { unwrapped } from '../../kit/tags.ts';
import { integer, text } from '../../kit/values.ts';
import { applyResult, type CallContext, callOf, imagesOf, textOf } from './tools.ts';
import type { Requests } from './usage.ts';

/** Turns the messages of one agent into events. */
export class Conversation {
  private readonly calls = new Map<unknown, ToolCall>();
  private isWorking = false;

  constructor(
    private readonly context: CallContext,
    private readonly requests: Requests,
    private readonly depth = 0,
  ) {}

  eventsOf(id: string, time: string | null, message: Fields): SessionEvent[] {
    switch (message.role) {
      case 'user':
        return this.typed(id, time, message.content);
      case 'assistant':
        return this.reply(id, time, message);
      case 'toolResult':
        return this.result(id, time, message);
      case 'bashExecution':
        return [this.userCommand(id, time, message)];
      // Version 2 called an extension's message a hook's.
      case 'custom':
      case 'hookMessage':
        return extensionEvents(id, time, message);
      default:
        this.context.builder.warn(`Message ${id} has the unknown role "${text(message.role)}" and was skipped.`);
        this.context.builder.usageIsPartial = true;
        return [];
    }
  }

  /** The client replaces `/skill:NAME` with the skill's text, and keeps what was typed after it. */
  private typed(id: string, time: string | null, content: unknown): SessionEvent[] {
    const said = textOf(content);
    const images = imagesOf(content, this.context.builder);
    const [expansion, skill] =
      /^<skill name="([^"]+)" location="[^"]*">\n[\s\S]*?\n<\/skill>(?:\n\n|$)/.exec(said) ?? [];
    if (expansion) return [slashEvent(id, time, `/skill:${skill} ${said.slice(expansion.length)}`.trim(), images)];
    return said.trim() || images.length ? [promptEvent(id, time, said, images, this.isWorking)] : [];
  }

  private userCommand(id: string, time: string | null, message: Fields): SessionEvent {
    this.context.reads.forget();
    const code = integer(message.exitCode);
    const output = [text(message.output), code && `Exit code ${code}`].filter(Boolean).join('\n');
    return shellEvent(id, time, text(message.command), output);
  }

  private reply(id: string, time: string | null, message: Fields): SessionEvent[] {
    const blocks = records(message.content);
    const events = blocks.flatMap((block, index): SessionEvent[] => {
      const blockId = `${id}:${index + 1}`;
      if (block.type === 'toolCall') {
        const call = callOf(blockId, time, block, this.context);
        this.calls.set(block.id, call);
        return [call];
      }
      if (block.redacted) return [];
      if (block.type === 'thinking') return proseEvents('thinking', blockId, time, string(block.thinking));
      return proseEvents('reply', blockId, time, string(block.text));
    });
    const { stopReason, errorMessage } = message;
    this.isWorking = stopReason === 'toolUse';
    if (stopReason === 'aborted') events.push(notice(`${id}:end`, time, 'interrupt', 'Interrupted by the user'));
    if (stopReason === 'error')
      events.push(notice(`${id}:end`, time, 'apiError', string(errorMessage) || 'The request failed'));
    // A reply that is cut off has used tokens, but reports none.
    if (!this.requests.add(id, time, message, events[0] ?? null) && blocks.length)
      this.context.builder.usageIsPartial = true;
    return events;
  }

  private result(id: string, time: string | null, message: Fields): SessionEvent[] {
    const call = this.calls.get(message.toolCallId);
    if (!call) return [notice(id, time, 'gap', 'The output of a call that was not recorded', textOf(message.content))];
    this.calls.delete(message.toolCallId);
    applyResult(call, message, time, this.context);
    if (call.kind === 'agent') this.attachAgents(call, records(fields(message.details).results));
    return [];
  }

  /** The sub-agent extension keeps each agent's messages in the call's result. */
  private attachAgents(call: ToolOf<'agent'>, results: Fields[]): void {
    const { builder } = this.context;
    const agents = results.map(({ agent, task, messages }, place) => {
      const id = `${call.id}:agent${place + 1}`;
      const conversation = new Conversation(this.context, this.requests, this.depth + 1);
      // Its only prompt is the brief.
      const steps = this.depth < MAX_AGENT_DEPTH / 2 ? records(messages).filter(({ role }) => role !== 'user') : [];
      const events = steps.flatMap((message, index) =>
        conversation.eventsOf(`${id}:${index + 1}`, isoTime(message.timestamp), message),
      );
      return { type: 'subagent' as const, ...at(id, call.time), task: text(agent), brief: text(task), events };
    });
    call.events = agents.length === 1 ? (agents[0]?.events ?? []) : agents;
    if (call.outcome !== 'ok' || (agents.length && agents.every(({ events }) => events.length))) return;
    builder.usageIsPartial = true;
    builder.note('The steps and tokens of some sub-agents were not found.');
  }
}

export function extensionEvents(id: string, time: string | null, message: Fields): SessionEvent[] {
  const said = unwrapped(textOf(message.content));
  return said ? [notice(id, time, 'automated', 'Message from an extension', said)] : [];
}
