import type { Json, SessionEvent, ToolCall } from '../session/types.ts';
import { plainText } from './text.ts';

const leaves = (value: Json): string[] =>
  typeof value === 'object' && value !== null ? Object.values(value).flatMap(leaves) : [String(value)];

function callTexts(call: ToolCall): (string | null)[] {
  switch (call.kind) {
    case 'shell':
      return [
        call.command,
        call.description,
        ...(call.edits ?? []).flatMap(({ path, hunks, knownBy }) => [
          path,
          ...(knownBy === 'diff' ? hunks.map(({ diff }) => diff) : []),
        ]),
        call.output,
      ];
    case 'read':
      return [call.path, call.output];
    case 'edit':
      return [...call.edits.flatMap((edit) => [edit.path, ...edit.hunks.map((hunk) => hunk.diff)]), call.output];
    case 'agent':
      return [call.task, call.brief, call.output];
    case 'todo':
      return call.todos.map((todo) => todo.text);
    case 'plan':
      return [call.plan, call.output];
    case 'question':
      return call.questions.flatMap(({ text, answer, options }) => [text, answer, ...options.flatMap(leaves)]);
    case 'web':
      return [call.target, ...call.links.flatMap((link) => [link.title, link.url]), call.output];
    case 'search':
      return [call.pattern, call.output];
    default:
      return [call.name, ...leaves(call.input), call.output];
  }
}

function texts(event: SessionEvent): (string | null)[] {
  switch (event.type) {
    case 'tool':
      return callTexts(event);
    case 'command':
      return [event.text, event.output];
    case 'compaction':
      return [event.summary];
    case 'notice':
      return [event.text, event.detail];
    case 'subagent':
      return [event.task, event.brief];
    case 'abandoned':
      return [];
    default:
      return [event.text];
  }
}

/** All that one event says, folded or not, without colour codes and without its nested events. */
export const searchText = (event: SessionEvent): string => plainText(texts(event).filter(Boolean).join('\n'));

/** Matches the query as literal text, in any case, also where Markdown's marks stand between its words. */
export const literalPattern = (query: string, flags = 'i'): RegExp =>
  new RegExp(
    escapeRegExp(query).replace(/ (?=.)|(?<=\w)(?=[,:;!]|\\\.)/g, (gap) => (gap ? '[*`]{0,3} [*`]{0,3}' : '[*`]{0,3}')),
    flags,
  );

export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** The same in two parts: what was said or asked for, and what came back. */
export function saidAndOutput(event: SessionEvent): [said: string, output: string] {
  const all = texts(event);
  const output = 'output' in event && all.at(-1) === event.output ? all.pop() : null;
  return [plainText(all.filter(Boolean).join('\n')), plainText(output ?? '')];
}
