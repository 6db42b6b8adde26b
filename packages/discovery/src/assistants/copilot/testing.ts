import { join } from 'node:path';
import { FIXTURES } from '../../testing.ts';

export const CHATS = join(
  FIXTURES,
  'copilot/home/.config/Code/User/workspaceStorage/5f1c9e7a3b2d4c6e8a0b1d3f5e7c9a2b/chatSessions',
);
export const LOG_CHAT = 'c0b11071-5e2a-4c8d-9a41-7d3f20b6e001.jsonl';
export const JSON_CHAT = 'c0b11072-91d4-4b67-8e05-2a6c4f18d002.json';

export const uri = (name) => ({ scheme: 'file', path: `/app/${name}` });

export const request = (text, response = [], more = {}) => ({ message: { text }, response, ...more });

/** The part that shows a call. */
export const shown = (toolId, more = {}) => ({ kind: 'toolInvocationSerialized', toolId, isComplete: true, ...more });

/** A request whose result holds the model's calls, each as its name, arguments and result. */
export const turn = (response, ...calls) =>
  request('Go', response, {
    result: {
      metadata: {
        toolCallRounds: calls.map(([name, args], id) => ({
          toolCalls: [{ id: `c${id}`, name, arguments: JSON.stringify(args) }],
        })),
        toolCallResults: Object.fromEntries(calls.map(([, , value], id) => [`c${id}`, { content: [{ value }] }])),
      },
    },
  });

/** A group of edits, each as its text and the four numbers of its range. */
export const group = (name, ...edits) => ({
  kind: 'textEditGroup',
  uri: uri(name),
  edits: edits.map(([text, startLineNumber, startColumn, endLineNumber, endColumn]) => [
    { text, range: { startLineNumber, startColumn, endLineNumber, endColumn } },
  ]),
});
