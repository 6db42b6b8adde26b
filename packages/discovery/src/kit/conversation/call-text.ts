import { type FileEdit, jsonText, plainText, relativePath, summariseCall, type ToolCall } from '@vibe-replay/model';

const OUTCOMES = { ok: '', failed: ' (failed)', rejected: ' (stopped by the user)', unknown: ' (no result recorded)' };
const BOXES = { pending: '[ ]', active: '[ ] (in progress)', done: '[x]' };

/** Longer than any run of backticks inside, so that no output can close it. */
export function fenced(text: string, language = ''): string {
  const longest = (text.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${plainText(text).replace(/\n$/, '')}\n${fence}`;
}

export const paragraphs = (...parts: (string | false | null | undefined)[]): string =>
  parts.filter((part) => typeof part === 'string' && part.trim()).join('\n\n');

const diffOf = ({ hunks }: FileEdit): string =>
  fenced(
    hunks
      .map(({ oldStart, newStart, diff }) => `${oldStart === null ? '@@' : `@@ -${oldStart} +${newStart} @@`}\n${diff}`)
      .join('\n'),
    'diff',
  );

function requestOf(call: ToolCall, project: string | null): string {
  const input = (): string => (Object.keys(call.input).length ? fenced(jsonText(call.input), 'json') : '');
  switch (call.kind) {
    case 'shell':
      return paragraphs(call.description, fenced(call.command, 'sh'));
    case 'read':
      return call.path + (call.startLine && call.startLine > 1 ? `, from line ${call.startLine}` : '');
    case 'edit':
      return paragraphs(
        ...call.edits.flatMap((edit) => [
          `${edit.action} ${relativePath(edit.path, project)}`,
          edit.hunks.length > 0 && diffOf(edit),
        ]),
        !call.edits.some(({ hunks }) => hunks.length) && input(),
      );
    case 'web':
      return paragraphs(input(), call.links.map(({ title, url }) => `- ${title}: ${url}`).join('\n'));
    case 'agent':
      return paragraphs(call.task, call.brief && fenced(call.brief));
    case 'todo':
      return call.todos.map(({ status, text }) => `- ${BOXES[status]} ${text}`).join('\n');
    case 'plan':
      return fenced(call.plan, 'markdown');
    case 'question':
      return paragraphs(
        ...call.questions.map(({ text, options, answer }) =>
          [
            text,
            ...options.map(({ label, description }) => `- ${label}: ${description}`),
            `Answer: ${answer ?? 'none'}`,
          ].join('\n'),
        ),
      );
    default:
      return input();
  }
}

export function callLabel(call: ToolCall, project: string | null): string {
  const { verb, target, isPath } = summariseCall(call);
  return `${verb || 'Run'} ${isPath ? relativePath(target, project) : target}${OUTCOMES[call.outcome]}`;
}

/** A call with its result. They are one message, so that a boundary can never part them. */
export function callText(call: ToolCall, project: string | null): string {
  const exit = call.kind === 'shell' && call.exitCode ? `, exit code ${call.exitCode}` : '';
  return paragraphs(
    `[Tool call: ${call.name}${OUTCOMES[call.outcome]}${exit}]`,
    requestOf(call, project),
    !!call.output?.trim() && `Result:\n${fenced(call.output)}`,
    call.outputNote,
  );
}
