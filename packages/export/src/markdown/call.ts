import {
  escapeHtml,
  formatDuration,
  type Hunk,
  jsonText,
  relativePath,
  summariseCall,
  type ToolCall,
  wentWrong,
} from '@vibe-replay/model';
import { describeLines } from '../wording.ts';
import { prose } from './prose.ts';
import { blocks, code, dotted, fence, inert, link, quoted, singleLine } from './text.ts';

const OUTCOMES = { ok: '', failed: '❌ failed', rejected: '✋ stopped by the user', unknown: 'no result recorded' };
const SHOWN_KINDS = ['edit', 'todo', 'plan', 'question'];
const SHORT_LINES = 30;
const SHORT_LENGTH = 2000;

export const words = (text: string): string => inert(singleLine(text));
export const html = (text: string): string => escapeHtml(singleLine(text));

export function diff(hunks: Hunk[]): string {
  const head = ({ oldStart, newStart }: Hunk): string =>
    oldStart === null || newStart === null ? '@@' : `@@ -${oldStart} +${newStart} @@`;
  return hunks.length ? fence(hunks.map((hunk) => `${head(hunk)}\n${hunk.diff}`).join('\n'), 'diff') : '';
}

/** One line of HTML. */
export function callLabel(call: ToolCall, project: string | null, hasResults: boolean): string {
  const { verb, target, isPath, result, lines } = summariseCall(call);
  const isCode = isPath || ['shell', 'search', 'mcp', 'other'].includes(call.kind);
  return dotted(
    `${html(verb)} ${target && isCode ? `<code>${html(isPath ? relativePath(target, project) : target)}</code>` : html(target)}`.trim(),
    lines && describeLines(lines),
    hasResults && OUTCOMES[call.outcome],
    html(result ?? ''),
  );
}

/** What the call was asked to do. */
export function callRequest(call: ToolCall): string {
  const input = (): string => (Object.keys(call.input).length ? fence(jsonText(call.input, 2), 'json') : '');
  switch (call.kind) {
    case 'shell':
      return blocks(words(call.description ?? ''), fence(call.command, 'sh'));
    case 'read':
      return '';
    case 'edit':
      if (!call.edits.some(({ hunks }) => hunks.length)) return input();
      return blocks(
        ...call.edits.map(({ path, action, hunks }) =>
          blocks(call.edits.length > 1 && `${code(path)} (${action})`, diff(hunks)),
        ),
      );
    case 'web':
      return blocks(input(), call.links.map(({ title, url }) => `- ${link(words(title), url, inert)}`).join('\n'));
    case 'agent':
      return call.brief && quoted(prose(call.brief));
    case 'todo':
      return call.todos
        .map(
          ({ text, status }) =>
            `- [${status === 'done' ? 'x' : ' '}] ${words(text)}${status === 'active' ? ' *(in progress)*' : ''}`,
        )
        .join('\n');
    case 'plan':
      return quoted(prose(call.plan));
    case 'question':
      return blocks(
        ...call.questions.flatMap(({ text, options, answer }) => [
          words(text),
          options.map(({ label, description }) => `- ${dotted(words(label), words(description))}`).join('\n'),
          answer === null ? '*Not answered.*' : `**Answer:** ${words(answer)}`,
        ]),
      );
    default:
      return input();
  }
}

/** What came back. */
export function callResult(call: ToolCall): string {
  const { output, durationMs } = call;
  const language = call.kind === 'read' && call.outcome === 'ok' ? /\.(\w+)$/.exec(call.path)?.[1] : '';
  const facts = dotted(
    call.kind === 'shell' && call.exitCode && `Exit code ${call.exitCode}`,
    (durationMs ?? 0) >= 1000 && `Took ${formatDuration(durationMs ?? 0)}`,
    words(call.outputNote ?? ''),
  );
  return blocks(
    output?.trim() && (call.kind === 'agent' ? blocks('**Report**', quoted(prose(output))) : fence(output, language)),
    facts && `<sub>${facts}</sub>`,
  );
}

/** Short changes, decisions and failures are the story. The rest is there to be looked up. */
export const startsOpen = (call: ToolCall, body: string): boolean =>
  call.kind !== 'agent' &&
  (SHOWN_KINDS.includes(call.kind) || wentWrong(call)) &&
  body.length < SHORT_LENGTH &&
  body.split('\n').length < SHORT_LINES;
