import {
  type Fields,
  fields,
  list,
  parseJson,
  pathKey,
  records,
  type SessionBuilder,
  string,
  type ToolCall,
  type ToolOf,
  whole,
} from '@vibe-replay/model';
import { countHits } from '../../kit/tool-output.ts';
import { integer, millisecondsBetween, text } from '../../kit/values.ts';
import { WholeReads } from '../../kit/whole-reads.ts';
import { editsOf, toolDetail } from './tools.ts';

const SHELL_ENDED = /(?:^|\n)<(?:shellId: ([^\s>]+) completed|exited) with exit code (-?\d{1,10})>\s*$/;
const SHELL_RUNNING = /(?:^|\n)<command (?:started in [\w ]+ )?with (?:shellId|id): ([^\s>]+)[^\n]*>\s*$/;
const SHORTENED = /^(?:Output|File) too large|\[Output truncated|<output too long/im;

/** The calls of a session and its sub-agents. */
export class Calls {
  project: string | null = null;
  /** Images that are stored once, in an event of their own. */
  readonly assets = new Map<unknown, string>();
  private readonly open = new Map<unknown, ToolCall>();
  private readonly ids = new Set<string>();
  private readonly running = new Map<unknown, ToolOf<'shell'>>();
  private readonly reads = new WholeReads();
  /** Files whose text is known from a view, which may not show their line endings. */
  private readonly viewed = new Set<string>();

  constructor(private readonly builder: SessionBuilder) {}

  imagesOf(items: unknown): string[] {
    return records(items).flatMap(({ mimeType, data, assetId }) => {
      const base64 = text(mimeType).startsWith('image/') && (string(data) ?? this.assets.get(assetId));
      return base64 ? this.builder.addImage(base64) : [];
    });
  }

  /** A call is announced in a reply, and again when it starts. Gives it only the first time. */
  start(fallbackId: string, time: string | null, request: Fields): ToolCall[] {
    const isMcp = !!request.mcpServerName;
    const known = this.open.get(request.toolCallId);
    if (known) {
      if (isMcp && known.kind === 'other') Object.assign(known, { kind: 'mcp' });
      return [];
    }
    const callId = text(request.toolCallId);
    const id = callId && !this.ids.has(callId) ? callId : fallbackId;
    const name = text(request.name ?? request.toolName) || 'unknown';
    const base = this.builder.startCall(id, time, name, request.arguments);
    const call = Object.assign(base, toolDetail(base.name, base.input, isMcp, this.project));
    this.ids.add(id);
    this.open.set(request.toolCallId, call);
    return [call];
  }

  /** Gives the call that a `tool.execution_complete` ends, if it was recorded. */
  complete(time: string | null, data: Fields): ToolCall | undefined {
    const call = this.open.get(data.toolCallId);
    if (!call) return undefined;
    this.open.delete(data.toolCallId);
    const result = fields(data.result);
    const error = fields(data.error);
    const output = string(result.content) ?? text(error.message);
    call.output = output;
    call.images = this.imagesOf(result.binaryResultsForLlm ?? result.contents);
    call.durationMs = millisecondsBetween(call.time, time);
    call.outcome = data.success ? 'ok' : /^(?:denied|rejected)$/.test(text(error.code)) ? 'rejected' : 'failed';
    if (output.startsWith('Output too large')) call.outputNote = 'Copilot CLI kept only part of this output.';
    this.reads.forgetAfter(call);
    if (call.outcome === 'ok') this.addDetail(call, output, text(result.detailedContent));
    return call;
  }

  /** A command that was left running ends in a later call's output, or in a notification. */
  endShell(shellId: unknown, exitCode: number | null): void {
    const call = this.running.get(shellId);
    if (!call || exitCode === null) return;
    this.running.delete(shellId);
    call.exitCode = exitCode;
    call.outcome = exitCode ? 'failed' : 'ok';
  }

  private addDetail(call: ToolCall, output: string, diff: string): void {
    switch (call.kind) {
      case 'shell':
        this.completeShell(call, output);
        return;
      case 'read':
        this.completeView(call, output, diff);
        return;
      case 'edit':
        this.completeEdit(call, diff);
        return;
      case 'search':
        call.hits = countHits(output);
        return;
      case 'web': {
        const answer = fields(fields(parseJson(output)).text);
        call.output = string(answer.value) ?? output;
        call.links = records(answer.annotations)
          .map(({ url_citation }) => fields(url_citation))
          .flatMap(({ title, url }) => (typeof url === 'string' ? { title: string(title) ?? url, url } : []));
        return;
      }
      case 'agent':
        if (output.startsWith('Agent started in background')) call.output = null;
        return;
      case 'question': {
        // On autopilot the client answers that the user is away.
        const answer = /^User (?:responded|selected): (?!The user is not available)(.*)/s.exec(output)?.[1];
        for (const question of call.questions) question.answer = answer ?? null;
        return;
      }
      case 'other':
        if (/^(?:read|write)_(?:bash|powershell)$/.test(call.name))
          this.endShell(call.input.shellId, integer(Number(SHELL_ENDED.exec(output)?.[2])));
    }
  }

  /** `success` says only that the command was started. */
  private completeShell(call: ToolOf<'shell'>, output: string): void {
    const [ending, , code] = SHELL_ENDED.exec(output) ?? [];
    if (ending) {
      call.output = output.slice(0, -ending.length);
      call.exitCode = Number(code);
      if (call.exitCode) call.outcome = 'failed';
      return;
    }
    call.outcome = 'unknown';
    const shellId = SHELL_RUNNING.exec(output)?.[1];
    if (shellId) this.running.set(shellId, call);
  }

  /** The view of a file, unlike that of a folder, comes with a diff. Older clients number its lines as `1. `. */
  private completeView(call: ToolOf<'read'>, output: string, diff: string): void {
    const range = list(call.input.view_range);
    const start = whole(range[0]) || 1;
    const lines = output.split('\n');
    const isNumbered = !diff.includes(`\n ${lines[0]}`) && lines.every((line, at) => line.startsWith(`${start + at}.`));
    if (isNumbered) call.output = lines.map((line) => line.replace(/^\d+\. ?/, '')).join('\n');
    else if (!/^@@ -\d/m.test(diff)) return;
    call.startLine = start;
    if (!range.length && !isNumbered && !SHORTENED.test(output)) this.reads.add(call.path, output);
  }

  private completeEdit(call: ToolOf<'edit'>, diff: string): void {
    const { contents } = this.builder;
    call.edits = editsOf(call.input, diff, this.project).map(({ edit, content }) => {
      const before = this.reads.take(edit.path);
      const key = pathKey(edit.path);
      if (edit.action === 'create') this.viewed.delete(key);
      else if (before !== undefined) this.viewed.add(key);
      contents.record(edit, edit.action === 'create' ? content : { ...content, before });
      if (this.viewed.has(key)) contents.doubt(edit, () => ({ before: true, after: true }));
      if (/[\\/]\.copilot[\\/]session-state[\\/]/.test(edit.path)) contents.ignore(edit.path);
      return edit;
    });
  }
}
