import { countLines, type LineCounts } from '../changes/hunks.ts';
import { checkRunsOf, describeResult } from '../checks/check-runs.ts';
import { withoutOpeningCd } from '../checks/shell-call.ts';
import type { ToolCall } from '../session/types.ts';
import { plural } from '../text/format.ts';
import { linesOf, oneLine, plainText } from '../text/text.ts';

/** A call in one line. */
export interface CallSummary {
  verb: string;
  /** A command, a path, a pattern or a few words. */
  target: string;
  isPath?: boolean;
  result?: string;
  lines?: LineCounts;
}

const TARGET_LENGTH = 240;
const RESULT_LENGTH = 120;

/** The line most likely to say why a call failed. */
export function errorLine(output: string | null): string {
  const lines = linesOf(plainText((output ?? '').slice(-4000))).filter((line) => /\w/.test(line));
  const telling =
    /error|fatal|failed|exception|not found|no such|denied|cannot|found \d|\d (?:warning|problem|offense)/i;
  const line = lines.findLast((each) => telling.test(each)) ?? lines.at(-1) ?? '';
  return oneLine(line.replace(/[=_*━─-]{4,}/g, ''), RESULT_LENGTH);
}

export const commandLine = (command: string): string => oneLine(withoutOpeningCd(command), TARGET_LENGTH);

function firstArgument(call: ToolCall): string {
  const [value] = Object.values(call.input);
  return value === undefined ? '' : typeof value === 'string' ? value : JSON.stringify(value);
}

const EDIT_VERBS = { create: 'Create', modify: 'Edit', write: 'Write', delete: 'Delete' };
const TODO_VERBS = { pending: 'To do:', active: 'Started:', done: 'Done:' };

function describe(call: ToolCall, tests: string): CallSummary {
  switch (call.kind) {
    case 'shell':
      return { verb: '', target: commandLine(call.command), result: tests };
    case 'read': {
      const last = (call.startLine ?? 0) + linesOf(call.output ?? '').length - 1;
      const range = call.startLine === null || last < call.startLine ? undefined : `lines ${call.startLine}–${last}`;
      return { verb: 'Read', target: call.path, isPath: true, result: call.images.length ? 'image' : range };
    }
    case 'edit': {
      const [first, second] = call.edits;
      const lines =
        call.outcome === 'ok' || call.outcome === 'unknown'
          ? countLines(call.edits.flatMap((edit) => edit.hunks))
          : undefined;
      const target = second ? plural(call.edits.length, 'file') : (first?.path ?? '');
      return { verb: EDIT_VERBS[(!second && first?.action) || 'modify'], target, isPath: !second, lines };
    }
    case 'search':
      return {
        verb: 'Search',
        target: call.pattern,
        result: call.hits === null ? undefined : plural(call.hits, 'hit'),
      };
    case 'web': {
      const host = /^\w+:\/\/([^/?#]+)/.exec(call.target)?.[1];
      const result = call.links.length ? plural(call.links.length, 'link') : undefined;
      return { verb: host ? 'Fetch' : 'Search the web', target: host ?? call.target, result };
    }
    case 'agent':
      return { verb: 'Sub-agent', target: call.task || call.brief };
    case 'todo': {
      const done = call.todos.filter((todo) => todo.status === 'done');
      const current =
        call.todos.findLast((todo) => todo.status === 'active') ?? call.todos.find((todo) => todo.status === 'pending');
      const changed = call.todos[call.changed ?? -1];
      const target = (changed ?? current)?.text ?? (done.length ? 'All done' : '');
      return {
        verb: TODO_VERBS[changed?.status ?? 'pending'],
        target,
        result: `${done.length} of ${call.todos.length}`,
      };
    }
    case 'plan': {
      const heading = /^#+ +(.+)/m.exec(call.plan)?.[1] ?? call.plan;
      return { verb: 'Plan', target: heading, result: call.outcome === 'ok' ? 'Approved' : undefined };
    }
    case 'question': {
      const answers = call.questions.flatMap((question) => question.answer ?? []);
      return { verb: 'Ask', target: call.questions.map(({ text }) => text).join(' '), result: answers.join('; ') };
    }
    default:
      return { verb: call.name.replace(/^mcp__/, '').replaceAll('__', ': '), target: firstArgument(call) };
  }
}

/** The counts of the tests that a call ran. Empty if it printed none. */
export const describeTestsOf = (call: ToolCall): string =>
  checkRunsOf(call)
    .flatMap((run) => (run.counts ? describeResult(run) : []))
    .join('; ');

export const summariseCall = (call: ToolCall): CallSummary => summariseCallWith(call, describeTestsOf(call));

/** For a page, which has `tests` stored and so needs no code that reads a runner's output. */
export function summariseCallWith(call: ToolCall, tests: string): CallSummary {
  const summary = describe(call, tests);
  const result = summary.result || (call.outcome === 'failed' && call.kind !== 'edit' ? errorLine(call.output) : '');
  return {
    ...summary,
    target: summary.isPath ? summary.target : oneLine(summary.target, TARGET_LENGTH),
    result: oneLine(result, RESULT_LENGTH),
  };
}
