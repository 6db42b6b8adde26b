import { type Fields, type Notice, notice, type SessionEvent, string, type ToolCall } from '@vibe-replay/model';
import { tagText } from '../../../kit/tags.ts';
import { millisecondsBetween } from '../../../kit/values.ts';
import { unescaped } from '../said/markup.ts';
import { BackgroundCommands, fieldOf } from './background.ts';
import { applyResult, type Result, type ResultContext, resultText } from './results.ts';
import { intendedEdit, toolDetail } from './tools.ts';

/** Joins one file's calls and results by id, wherever in the tree each was written. */
export class Calls {
  readonly background = new BackgroundCommands();
  private readonly answered = new Set<ToolCall>();
  private readonly byId = new Map<string, { call: ToolCall; messageId: string }>();
  private readonly early = new Map<string, { result: Result; home: SessionEvent[] }>();

  /** `agentIds` gains the sub-agent that each call is known to have started. */
  constructor(
    private readonly context: ResultContext,
    private readonly agentIds: Map<string, string>,
  ) {}

  /** Null for a call that was already written. */
  start(block: Fields, eventId: string, messageId: string, time: string | null): ToolCall | null {
    const id = string(block.id) ?? eventId;
    const known = this.byId.get(id);
    if (known?.messageId === messageId) return null;
    // Gateways to other models number calls from the start in every message.
    const base = this.context.builder.startCall(
      known ? eventId : id,
      time,
      string(block.name) ?? 'unknown',
      block.input,
    );
    const call: ToolCall = Object.assign(base, toolDetail(base.name, base.input));
    this.byId.set(id, { call, messageId });
    const waiting = this.early.get(id);
    if (waiting) this.answer(waiting.result, waiting.home);
    this.early.delete(id);
    return call;
  }

  /** `home` is the event list of the result's own line, where it is shown if its call never appears. */
  answer(result: Result, home: SessionEvent[]): void {
    const id = string(result.block.tool_use_id) ?? '';
    const call = this.byId.get(id)?.call;
    if (!call) this.early.set(id, { result, home });
    else if (!this.answered.has(call)) {
      this.answered.add(call);
      applyResult(call, result, this.context);
      this.background.add(call, result.structured);
      const agentId =
        call.kind === 'agent' &&
        (string(result.structured.agentId) ?? /^agentId: ([\w-]+)/m.exec(call.output ?? '')?.[1]);
      if (agentId) this.agentIds.set(call.id, agentId);
    }
  }

  /** A background task's report arrives long after its call returned. */
  notified(id: string, time: string | null, text: string): Notice {
    this.background.settle(text);
    const taskId = fieldOf(text, 'task-id');
    const callId = [...this.agentIds].find(([, agent]) => agent === taskId)?.[0] ?? fieldOf(text, 'tool-use-id');
    const call = this.byId.get(callId ?? '')?.call;
    const result = tagText(text, 'result');
    const report = result && unescaped(result);
    if (call?.kind === 'agent' && call.output === null) {
      call.output = report;
      call.durationMs = millisecondsBetween(call.time, time);
    }
    const summary = unescaped(fieldOf(text, 'summary') ?? '');
    // A report is the whole detail, so that it is known for the call's output when steps are left out.
    if (report) return notice(id, time, 'automated', summary || 'Background task', report);
    const detail = `${summary}\n${unescaped(tagText(text, 'event') ?? '')}`.trim();
    return notice(id, time, 'automated', 'Background task', detail);
  }

  finish(): void {
    for (const [id, { result, home }] of this.early) {
      const text = 'The result of a call that is missing from the file';
      home.push(notice(`${id}:result`, result.time, 'gap', text, resultText(result.block.content)));
    }
    for (const { call } of this.byId.values()) {
      if (call.outcome !== 'unknown') continue;
      if (call.kind === 'edit') call.edits = [intendedEdit(call.input)];
      if (call.kind === 'todo') this.context.tasks.apply(call, {});
    }
  }
}
