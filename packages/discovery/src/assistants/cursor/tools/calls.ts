import {
  type Fields,
  type Link,
  list,
  type Outcome,
  parseJson,
  plainText,
  records,
  type SessionBuilder,
  string,
  type Todo,
  type ToolCall,
  whole,
} from '@vibe-replay/model';
import type { RecordedEdit } from '../../../kit/patch.ts';
import { resolveIn } from '../../../kit/places.ts';
import { countHits, withoutLineNumbers } from '../../../kit/tool-output.ts';
import { asText } from '../../../kit/values.ts';
import { editsFromArguments, pathOf, toolDetail, withoutPrivate } from './tools.ts';

/** What any of Cursor's layers recorded of a call's result. */
export interface CallResult {
  outcome: Outcome;
  output: string | null;
  outputNote?: string;
  durationMs?: number | null;
  exitCode?: number | null;
  /** Set where `output` is file text without line numbers. */
  isFileText?: boolean;
  hits?: number | null;
  links?: Link[];
  answers?: string[];
  /** From a better source than the arguments. */
  edits?: RecordedEdit[];
  images?: string[];
}

export const NO_RESULT: CallResult = { outcome: 'unknown', output: null };

/** Takes each part of a result from the first of these that has it. */
export function bestOf(...results: (CallResult | undefined)[]): CallResult {
  const best: Fields = { ...NO_RESULT };
  const text = results.find((result) => result?.output != null);
  for (const result of results.toReversed()) {
    for (const [key, value] of Object.entries(result ?? {}))
      if (value != null && value !== 'unknown') best[key] = value;
  }
  // Success is only a default, so any record of another outcome outranks it.
  const outcome =
    results.find((result) => result && ['failed', 'rejected'].includes(result.outcome))?.outcome ?? best.outcome;
  return { ...best, outcome, isFileText: text?.isFileText } as CallResult;
}

export interface CallRecord {
  id: string;
  time: string | null;
  name: string;
  /** Shown as the call's arguments. */
  input: unknown;
  /** More arguments, which only help to understand it. */
  extra?: Fields;
}

/** The editor's results have the enumeration's own names, or its numbers. */
function todoStatus(status: unknown): Todo['status'] | null {
  const word = asText(status).toLowerCase();
  if (/cancel|^4$/.test(word)) return null;
  return /complete|^3$/.test(word) ? 'done' : /progress|^2$/.test(word) ? 'active' : 'pending';
}

/** Builds the calls of one conversation, from whichever layer. */
export class Calls {
  private todos = new Map<string, Todo>();

  constructor(
    private readonly builder: SessionBuilder,
    private readonly project: string | null,
  ) {}

  build({ id, time, name, input, extra }: CallRecord, result: CallResult): ToolCall {
    // Names can hold control characters and run over several lines.
    const base = this.builder.startCall(id, time, plainText(name).trim().split('\n')[0] || 'unknown', input);
    base.input = Object.fromEntries(Object.entries(base.input).filter(([key]) => withoutPrivate(key, true)));
    const args = { ...extra, ...base.input };
    const call: ToolCall = Object.assign(base, toolDetail(base.name, args));
    call.outcome = result.outcome;
    call.output = result.output;
    call.outputNote = result.outputNote ?? null;
    call.durationMs = result.durationMs ?? null;
    call.images = (result.images ?? []).flatMap((data) => this.builder.addImage(data));
    this.complete(call, args, result);
    return call;
  }

  private complete(call: ToolCall, args: Fields, result: CallResult): void {
    const output = call.outcome === 'ok' ? call.output : null;
    switch (call.kind) {
      case 'shell':
        call.exitCode = result.exitCode ?? null;
        return;
      case 'read': {
        call.path = resolveIn(this.project, call.path);
        const start = whole(
          Number(asText(args.offset ?? args.start_line_one_indexed ?? args.startLineOneIndexed ?? 1)),
        );
        const file =
          output &&
          (result.isFileText ? { text: output, startLine: start === 0 ? 1 : start } : withoutLineNumbers(output));
        if (file) Object.assign(call, { output: file.text, startLine: file.startLine });
        return;
      }
      case 'edit': {
        const recorded = result.edits?.length ? result.edits : editsFromArguments(call.name, args);
        for (const { edit, content } of recorded) {
          edit.path = resolveIn(this.project, edit.path || pathOf(args));
          this.builder.contents.record(edit, content);
        }
        call.edits = recorded.map(({ edit }) => edit);
        if (!recorded.length)
          call.edits = [{ path: resolveIn(this.project, pathOf(args)), action: 'modify', hunks: [] }];
        return;
      }
      case 'search':
        call.hits = result.hits ?? (output === null || /^(?:ls$|list_dir)/i.test(call.name) ? null : countHits(output));
        return;
      case 'web':
        call.links = result.links ?? [];
        return;
      case 'todo':
        this.updateTodos(args);
        call.todos = [...this.todos.values()];
        return;
      case 'question':
        call.questions.forEach((question, index) => {
          question.answer = result.answers?.[index] || null;
        });
    }
  }

  /** A merge lists only the items that change, and often only their status. */
  private updateTodos({ todos, merge }: Fields): void {
    if (asText(merge) !== 'true') this.todos = new Map();
    const items = list(typeof todos === 'string' ? parseJson(todos) : todos).map((item) =>
      typeof item === 'string' ? parseJson(item) : item,
    );
    for (const item of records(items)) {
      const id = asText(item.id ?? item.content);
      const status = todoStatus(item.status);
      if (status) this.todos.set(id, { text: string(item.content) || this.todos.get(id)?.text || id, status });
      else this.todos.delete(id);
    }
  }
}
