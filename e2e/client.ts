import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { pathOfClient } from '../scripts/client.js';
import { cleanEnv } from './command.ts';

export const PROBE = 'Where were we?';
export const ANSWER = 'Right here.';

/** The Messages API, as far as one streamed reply. */
function answer(response, model) {
  const message = {
    id: `msg_${Math.random().toString(36).slice(2)}`,
    type: 'message',
    role: 'assistant',
    model,
    content: [],
    usage: { input_tokens: 7, output_tokens: 1 },
  };
  const events = [
    { type: 'message_start', message },
    { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
    { type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text: ANSWER } },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage: { output_tokens: 3 } },
    { type: 'message_stop' },
  ];
  response.setHeader('content-type', 'text/event-stream');
  response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''));
}

/** Runs the real Claude Code client in a scratch home, against a loopback mock. */
export async function runClient(args, { home, cwd }) {
  const requests = [];
  const server = createServer(async (request, response) => {
    if (!/^\/v1\/messages(\?|$)/.test(request.url)) return response.writeHead(404).end('{}');
    requests.push(await json(request));
    answer(response, requests.at(-1).model);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const env = {
    ...cleanEnv(home),
    ANTHROPIC_BASE_URL: `http://127.0.0.1:${server.address().port}`,
    ANTHROPIC_API_KEY: 'not-a-key',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  };
  try {
    const running = promisify(execFile)(pathOfClient('claude-code'), args, { cwd, env, timeout: 90_000 });
    running.child.stdin.end();
    return { ...(await running), requests };
  } finally {
    server.close();
  }
}

export const blocksOf = ({ content }) => (typeof content === 'string' ? [{ type: 'text', text: content }] : content);

/** Continues a session by one turn, and gives the messages that the model was sent. */
export async function resume(id, where) {
  const { requests } = await runClient(['-p', PROBE, '--resume', id], where);
  const { messages } = requests.find((each) => each.tools?.length && JSON.stringify(each.messages).includes(PROBE));
  return messages.filter(({ role }) => role !== 'system');
}

export const textOf = (messages) =>
  messages
    .flatMap(blocksOf)
    .map(({ text }) => text ?? '')
    .join('\n');
