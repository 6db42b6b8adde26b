import { type Fields, string, type ToolCall, type ToolOf } from '@vibe-replay/model';
import { tagText } from '../../../kit/tags.ts';
import { unescaped } from '../said/markup.ts';

/** Sub-agents' files have only this sentence to tell a background command by. */
const STARTED = /^Command (?:running in|did not complete .* to the|was manually) background.*?\bID: ([\w-]+)/;
/** A command that does nothing but print a background command's output file. */
const PRINTS_OUTPUT =
  /^(?:sleep \d+ *(?:;|&&) *)?(?:cat|tail) [^;&|\n]*[\\/]tasks[\\/]([\w-]+)\.output"?(?: 2>\S+)?(?: \| tail [-\w ]+)?$/;
const POLLS = new Set(['TaskOutput', 'BashOutput', 'BashOutputTool', 'AgentOutputTool']);

/** One of the short fields that open a notification or a poll's result. Output further down can hold the same tags. */
export const fieldOf = (text: string, tag: string): string | null =>
  new RegExp(`<${tag}>([\\s\\S]*?)</${tag}>`).exec(text)?.[1] ?? null;

function end(call: ToolOf<'shell'>, status: string | null, exitCode: string | null | undefined): void {
  // A command that was stopped neither passed nor failed.
  if (status !== 'completed' && status !== 'failed') return;
  if (/^-?\d{1,10}$/.test(exitCode ?? '')) call.exitCode = Number(exitCode);
  call.outcome = status === 'failed' || call.exitCode ? 'failed' : 'ok';
}

function setOutput(call: ToolCall, output: string, isWhole: boolean): void {
  call.output = output;
  call.outputNote = isWhole ? null : 'It ran in the background. This is the part of its output that was read.';
}

/** Commands that outlive their call. How they ended is learnt later, from a notification or a call that asks. */
export class BackgroundCommands {
  private readonly byTask = new Map<string, ToolOf<'shell'>>();

  /** Takes in a call that has just been answered. */
  add(call: ToolCall, structured: Fields): void {
    if (call.outcome !== 'ok') return;
    if (call.kind === 'shell') this.start(call, structured);
    else if (call.kind === 'read') this.readOutputFile(call);
    else if (POLLS.has(call.name)) this.poll(call);
  }

  /** Takes in the text of a notification. */
  settle(text: string): void {
    const call = this.byTask.get(fieldOf(text, 'task-id') ?? fieldOf(text, 'shell-id') ?? '');
    const exitCode = /exit code (-?\d+)\)?\.?$/.exec(unescaped(fieldOf(text, 'summary') ?? ''))?.[1];
    if (call) end(call, fieldOf(text, 'status'), exitCode);
  }

  private start(call: ToolOf<'shell'>, structured: Fields): void {
    const taskId = string(structured.backgroundTaskId) ?? STARTED.exec(call.output ?? '')?.[1];
    if (!taskId) {
      const printed = this.byTask.get(PRINTS_OUTPUT.exec(call.command)?.[1] ?? '');
      if (printed && call.output && printed.outputNote !== null) setOutput(printed, call.output, false);
      return;
    }
    this.byTask.set(taskId, call);
    call.outcome = 'unknown';
    call.durationMs = null;
    call.output = null;
    call.outputNote = 'It ran in the background, and its output was not recorded with it.';
    if (string(structured.stdout)) setOutput(call, String(structured.stdout), false);
  }

  private poll({ input, output }: ToolCall): void {
    const call = this.byTask.get(string(input.task_id ?? input.bash_id) ?? '');
    if (!call || !output) return;
    const head = output.split(/<(?:output|stdout|stderr)>/, 1)[0] ?? '';
    end(call, fieldOf(head, 'status'), fieldOf(head, 'exit_code'));
    // `<output>` is all of it so far. The older `<stdout>` and `<stderr>` are what is new since the last poll.
    const all = tagText(output, 'output');
    const parts = all === null ? [call.output, tagText(output, 'stdout'), tagText(output, 'stderr')] : [all];
    const text = parts.flatMap((part) => part?.replace(/^\n|\n$/g, '') || []).join('\n');
    if (text) setOutput(call, text, call.outcome !== 'unknown' && !input.filter);
  }

  private readOutputFile({ path, input, output }: ToolOf<'read'>): void {
    const call = this.byTask.get(/[\\/]tasks[\\/]([\w-]+)\.output$/.exec(path)?.[1] ?? '');
    const isKnown = call?.outputNote === null;
    if (call && output && !isKnown)
      setOutput(call, output, call.outcome !== 'unknown' && !input.offset && !input.limit);
  }
}
