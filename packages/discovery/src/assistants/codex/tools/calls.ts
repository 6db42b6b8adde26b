import { type Fields, fields, notice, parseJson, records, string, type ToolCall, whole } from '@vibe-replay/model';
import type { RecordedEdit } from '../../../kit/patch.ts';
import { resolveIn } from '../../../kit/places.ts';
import { asText, millisecondsBetween } from '../../../kit/values.ts';
import type { Position, Reading } from '../reading.ts';
import { imageUrlsOf, textsOf } from '../user-text.ts';
import type { Action } from './actions.ts';
import { answersTo, outcomeOf, parseResult, type Result, wasRejected } from './results.ts';
import { callsInScript } from './script.ts';
import { intendedEdits, reportedEdits, toolDetail, toolName } from './tools.ts';

const SCRIPT = 'exec';
const SHORTENED = /^Warning: truncated output|…\d+ (?:tokens|chars) truncated…|^\[\.{3} omitted \d+ of \d+ lines/m;
const SCRIPT_HEADER = /^Script (\w+)(?: with cell ID (\S+))?.*\nWall time.*\nOutput:\n?/;

/** Joins a thread's calls with their outputs, and with the actions that Codex reports under the same or unrelated ids. */
export class Calls {
  /** A script has one call for each tool that it names. */
  private readonly byId = new Map<string | null, ToolCall[]>();
  private readonly scripts = new Set<string | null>();
  /** The calls of scripts that no action has claimed. A command can end many steps after its script. */
  private unclaimed: ToolCall[] = [];
  private readonly waitingCommands = new Map<string, ToolCall[]>();
  private readonly processes = new Map<string, ToolCall>();
  /** The scripts that are still running, by cell id, with what they have printed. */
  private readonly cells = new Map<string, { calls: ToolCall[]; blocks: string[] }>();
  private readonly reportedFirst = new Set<string>();
  private readonly reported = new Set<ToolCall>();

  constructor(
    private readonly thread: Position,
    private readonly reading: Reading,
  ) {}

  private add(id: string | null, name: string, input: unknown): ToolCall {
    const base = this.reading.builder.startCall(this.thread.newId(id), this.thread.time, name, input);
    const call = this.detailed(base as ToolCall);
    this.thread.push(call);
    return call;
  }

  private detailed(call: ToolCall): ToolCall {
    Object.assign(call, toolDetail(call.name, call.input));
    if (call.kind === 'shell') {
      const named = string(call.input.workdir ?? call.input.working_directory);
      const folder = named ? resolveIn(this.thread.folder, named) : this.thread.folder;
      // Null stands for a folder that a script computed, which only an action can name.
      if (folder && call.input.workdir !== null) call.input.workdir = folder;
    } else if (call.kind === 'edit') {
      const { edits, folders } = intendedEdits(call.input);
      this.setEdits(call, edits, folders.reduce(resolveIn, this.thread.folder));
    }
    return call;
  }

  private setEdits(call: ToolCall, edits: RecordedEdit[], folder: string | null): void {
    if (call.kind !== 'edit' || !edits.length) return;
    // Codex reports a file that one patch deletes and adds again as only added, though it was there before.
    const deletions = call.edits.filter(({ action }) => action === 'delete');
    call.edits = edits.flatMap(({ edit, content }) => {
      edit.path = resolveIn(folder, edit.path);
      this.reading.builder.contents.record(edit, content);
      return [...deletions.filter(({ path }) => edit.action === 'create' && path === edit.path), edit];
    });
  }

  /** A `function_call` or `custom_tool_call`, or a call that the API names by its type, such as `web_search_call`. */
  start(item: Fields): void {
    const id = string(item.call_id ?? item.id);
    const isNamed = item.type === 'function_call' || item.type === 'custom_tool_call';
    const name = isNamed ? toolName(item) : asText(item.type).replace(/_call$/, '');
    if (id !== null && this.reportedFirst.delete(id)) return;
    if (item.type === 'custom_tool_call' && name === SCRIPT) {
      this.startScript(id, item.input);
      return;
    }
    const input = item.input ?? item.action ?? parseJson(string(item.arguments)) ?? item.arguments;
    const call = this.add(id, name, input);
    this.byId.set(id, [call]);
    // The API runs these itself, and no output follows.
    if (!item.call_id && item.status) call.outcome = item.status === 'failed' ? 'failed' : 'ok';
    call.images = this.thread.addImages([string(item.result) ?? []].flat());
  }

  private startScript(id: string | null, script: unknown): void {
    const named = callsInScript(script);
    const known = named.filter(({ name, input }) => (name === 'exec_command' ? fields(input).cmd : input));
    // The script itself stands for the calls that cannot be read from it, until an action says what they were.
    if (!known.length || known.length < named.length) known.push({ name: SCRIPT, input: script });
    const calls = known.map(({ name, input }) => this.add(id, name, input));
    this.byId.set(id, calls);
    this.scripts.add(id);
    this.unclaimed = [...calls];
    const commands = calls.filter((call) => call.kind === 'shell');
    for (const { command } of commands) this.waitingCommands.set(command, []);
    for (const call of commands) this.waitingCommands.get(call.command)?.push(call);
  }

  private claim(action: Action): ToolCall {
    const detail = toolDetail(action.name, fields(action.input));
    const [own] = action.id === null ? [] : (this.byId.get(action.id) ?? []);
    if (own?.kind === 'other' && detail.kind === 'mcp') return Object.assign(own, { name: action.name }, detail);
    if (own && (own.kind === detail.kind || detail.kind !== 'edit')) return own;
    const matches = (call: ToolCall): boolean =>
      call.kind === detail.kind && (call.kind !== 'other' || call.name.endsWith(action.name));
    const call =
      (detail.kind === 'shell' ? this.waitingCommands.get(detail.command)?.shift() : this.unclaimed.find(matches)) ??
      this.unclaimed.find(({ name }) => name === SCRIPT);
    this.unclaimed = this.unclaimed.filter((each) => each !== call);
    if (call?.name === SCRIPT || call?.kind === 'mcp') {
      // Calls that run side by side can end in any order, so the action's own arguments are taken.
      const { name, input } = this.reading.builder.startCall(call.id, call.time, action.name, action.input);
      return this.detailed(Object.assign(call, { name, input }));
    }
    if (call) return call;
    const added = this.add(action.id, action.name, action.input);
    if (action.id !== null && !own) {
      this.byId.set(action.id, [added]);
      this.reportedFirst.add(action.id);
    }
    return added;
  }

  report(action: Action): void {
    const call = this.claim(action);
    // An interrupted command is reported later, as killed.
    if (call.outcome !== 'rejected') call.outcome = action.outcome;
    if (call.kind === 'shell') call.exitCode = action.exitCode ?? null;
    if (call.kind === 'shell' && action.folder) call.input.workdir = action.folder;
    if (action.agentId) this.reading.agentIds.set(call.id, action.agentId);
    // A command's own duration leaves out the start of its process.
    call.durationMs = Math.max(call.durationMs ?? 0, action.durationMs ?? 0) || null;
    this.setEdits(call, reportedEdits(action.changes), this.thread.folder);
    if (action.output === undefined) return;
    this.reported.add(call);
    Object.assign(call, {
      output: action.output,
      outputNote: null,
      images: this.thread.addImages(action.imageUrls ?? []),
    });
  }

  /** An output, as the model was given it. False if no call accounts for it. */
  finish({ call_id, output: recorded }: Fields): boolean {
    const id = string(call_id);
    const calls = this.byId.get(id);
    if (!calls) return false;
    const output = fields(recorded).content ?? recorded;
    const texts = textsOf(output);
    const header = SCRIPT_HEADER.exec(texts[0] ?? '');
    const blocks = header ? [(texts[0] ?? '').slice(header[0].length), ...texts.slice(1)].filter(Boolean) : texts;
    const open = calls.filter((call) => !this.reported.has(call));
    const last = open.at(-1);
    for (const call of calls) call.durationMs ??= millisecondsBetween(call.time, this.thread.time);
    if (last) last.images = this.thread.addImages(imageUrlsOf(output));

    const isScript = this.scripts.has(id);
    if (!isScript && last) this.settle(last, parseResult(blocks.join('\n')), fields(recorded).success === false);
    // The rest of a long script's output arrives through later `wait` calls.
    const waitedFor = header && last?.name === 'wait' ? this.cells.get(asText(last.input.cell_id)) : undefined;
    const script = isScript ? { calls, blocks: [] } : waitedFor;
    if (!script) return true;
    script.blocks = [...script.blocks, ...blocks];
    if (header?.[2]) this.cells.set(header[2], script);
    this.finishScript(script.calls, script.blocks, header?.[1] ?? null);
    return true;
  }

  /** A script's output is whatever it chose to print, and it completes even when its commands fail. */
  private finishScript(calls: ToolCall[], blocks: string[], state: string | null): void {
    const open = calls.filter((call) => !this.reported.has(call));
    const all = blocks.join('\n');
    const stopped = state === 'failed' || (state === null && wasRejected(all));
    const isOneEach = !stopped && blocks.length === calls.length;
    if (state !== 'running') this.unclaimed = [];
    if (stopped && !open.length && calls.every((call) => call.outcome === 'ok'))
      this.thread.push(
        notice(this.thread.newId(), this.thread.time, 'info', 'The script failed after these calls', all),
      );
    for (const call of open) {
      const isShared = !isOneEach && calls.length > 1;
      if (isShared && call !== open.at(-1)) {
        if (state === 'completed' && call.kind !== 'shell') call.outcome = 'ok';
        call.outputNote = 'The output of its script is with a later call.';
        continue;
      }
      call.outputNote = null;
      const result = parseResult((isOneEach && blocks[calls.indexOf(call)]) || all);
      this.settle(call, result, stopped);
      if (isShared) call.outputNote = 'This is the output of a script that made several calls.';
      // The wording is the script's own here, and says nothing of the outcome.
      if (!stopped && result.exitCode === null)
        call.outcome = state === 'completed' && call.kind !== 'shell' ? 'ok' : 'unknown';
    }
  }

  private settle(call: ToolCall, result: Result, failed: boolean): void {
    const { text, exitCode, processId } = result;
    const process = this.processes.get(whole(call.input.session_id)?.toString() ?? '');
    const outcome = outcomeOf(call.kind, result);
    call.output = text;
    if (call.outcome !== 'failed') call.outcome = failed && outcome !== 'rejected' ? 'failed' : outcome;
    if (call.kind === 'shell') {
      call.exitCode = exitCode;
      if (SHORTENED.test(text)) call.outputNote = 'Codex kept only part of this output.';
      if (processId) this.processes.set(processId, call);
    } else if (call.kind === 'agent') {
      const agentId = string(fields(parseJson(text)).agent_id);
      if (agentId) this.reading.agentIds.set(call.id, agentId);
      else if (!this.reading.agentIds.has(call.id) && !text.startsWith('{') && call.outcome === 'ok')
        call.outcome = 'failed';
    } else if (call.kind === 'question') {
      const answers = answersTo(records(call.input.questions), text);
      call.questions = call.questions.map((question, index) => ({ ...question, answer: answers[index] ?? null }));
    } else if (process && call.name === 'write_stdin' && (exitCode !== null || processId)) {
      // The rest of a long command arrives through later polls, and how it ended is that command's outcome.
      call.outcome = 'ok';
      if (!this.reported.has(process)) this.settle(process, { ...result, text: (process.output ?? '') + text }, false);
    }
  }
}
