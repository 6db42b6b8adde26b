// The real Codex, Gemini CLI and OpenCode, each in a scratch home, against a loopback mock of its model's API.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { delimiter, dirname, join } from 'node:path';
import { json } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { scratch } from '../packages/discovery/src/testing.ts';
import { pathOfClient } from '../scripts/client.js';
import { ANSWER, PROBE } from './client.ts';
import { cleanEnv } from './command.ts';

const chunk = { id: 'c1', object: 'chat.completion.chunk', created: 1, model: 'm' };

/** By the end of its path, the events of each API's one streamed reply. */
const ANSWERS = {
  '/responses': [
    { type: 'response.created', response: { id: 'r1' } },
    {
      type: 'response.output_item.done',
      item: { type: 'message', id: 'msg_1', role: 'assistant', content: [{ type: 'output_text', text: ANSWER }] },
    },
    {
      type: 'response.completed',
      response: { id: 'r1', usage: { input_tokens: 7, output_tokens: 3, total_tokens: 10 } },
    },
  ],
  ':streamGenerateContent': [
    {
      candidates: [{ content: { role: 'model', parts: [{ text: ANSWER }] }, finishReason: 'STOP' }],
      usageMetadata: { promptTokenCount: 7, candidatesTokenCount: 3, totalTokenCount: 10 },
    },
  ],
  '/chat/completions': [
    { ...chunk, choices: [{ index: 0, delta: { role: 'assistant', content: ANSWER } }] },
    {
      ...chunk,
      choices: [{ index: 0, delta: {}, finish_reason: 'stop' }],
      usage: { prompt_tokens: 7, completion_tokens: 3 },
    },
  ],
};

export async function startMock() {
  const requests = [];
  const server = createServer(async (request, response) => {
    const ending = Object.keys(ANSWERS).find((each) => request.url.split('?')[0].endsWith(each));
    if (!ending) return response.writeHead(404).end('{}');
    requests.push(await json(request));
    response.setHeader('content-type', 'text/event-stream');
    response.end(ANSWERS[ending].map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return { url: `http://127.0.0.1:${server.address().port}`, requests, close: () => server.close() };
}

const openCode = {
  target: 'opencode',
  settings: (url) => [
    '.config/opencode/opencode.json',
    JSON.stringify({
      autoupdate: false,
      share: 'disabled',
      model: 'mock/m',
      enabled_providers: ['mock'],
      provider: {
        mock: {
          npm: '@ai-sdk/openai-compatible',
          options: { baseURL: `${url}/v1`, apiKey: 'not-a-key' },
          models: { m: { modalities: { input: ['text', 'image'], output: ['text'] } } },
        },
      },
    }),
  ],
  env: () => ({
    OPENCODE_DISABLE_AUTOUPDATE: '1',
    OPENCODE_DISABLE_MODELS_FETCH: '1',
    OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
    OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
    OPENCODE_PURE: '1',
    npm_config_offline: 'true',
  }),
};

/** `headless` turns the arguments of a printed command into those that need no terminal and start no service. */
export const CLIENTS = {
  codex: {
    target: 'codex',
    settings: (url) => [
      '.codex/config.toml',
      `model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features = { plugins = false, apps = false, daemon_auto_start = false, daemon_updates = false }
model_providers.mock = { name = "mock", base_url = "${url}/v1", env_key = "MOCK_KEY", wire_api = "responses" }
`,
    ],
    env: () => ({ MOCK_KEY: 'not-a-key' }),
    headless: (args) => ['exec', '--skip-git-repo-check', ...args, PROBE],
  },
  gemini: {
    target: 'gemini',
    settings: () => [
      '.gemini/settings.json',
      JSON.stringify({
        security: { auth: { selectedType: 'gemini-api-key' } },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        tools: { useRipgrep: false },
        model: { name: 'gemini-2.5-pro' },
      }),
    ],
    env: (url) => ({
      GEMINI_API_KEY: 'not-a-key',
      GOOGLE_GEMINI_BASE_URL: url,
      GEMINI_CLI_TRUST_WORKSPACE: 'true',
      GEMINI_CLI_NO_RELAUNCH: 'true',
    }),
    headless: (args) => [...args, '-p', PROBE],
  },
  'opencode-1': { ...openCode, headless: (args) => (args.includes('import') ? args : ['run', ...args, PROBE]) },
  'opencode-2': {
    ...openCode,
    headless: (args) => [...(args.includes('import') ? args : ['run', ...args, PROBE]), '--standalone'],
  },
};

/** Sets a client up in a home, and gives the environment in which it is on the PATH. */
export function setUp(id, home, url) {
  const { target, settings, env } = CLIENTS[id];
  const [name, text] = settings(url);
  mkdirSync(dirname(join(home, name)), { recursive: true });
  writeFileSync(join(home, name), text);
  const bin = scratch();
  symlinkSync(pathOfClient(id), join(bin, target));
  return { ...cleanEnv(home), ...env(url), PATH: [bin, dirname(process.execPath), process.env.PATH].join(delimiter) };
}

/** Follows the command line that `export --install` printed, for one turn. None of its words may need quotes. */
export async function follow(id, commandLine, env) {
  const [[, cwd], ...commands] = commandLine
    .trim()
    .split(' && ')
    .map((command) => command.split(' '));
  for (const [program, ...args] of commands) {
    const options = { cwd, env: { ...env, PWD: cwd }, timeout: 120_000, maxBuffer: 1 << 28 };
    const running = promisify(execFile)(program, CLIENTS[id].headless(args), options);
    running.child.stdin.end();
    await running;
  }
}

/** What the model was sent with the probe: the text of all its messages, and how many images. */
export function sentIn(requests) {
  const request = requests.findLast((each) => each.tools?.length !== 0 && JSON.stringify(each).includes(PROBE));
  const parts = (request.input ?? request.contents ?? request.messages).flatMap(
    (each) => each.parts ?? each.content ?? [],
  );
  return {
    text: parts.map((part) => part.text ?? (typeof part === 'string' ? part : '')).join('\n'),
    images: parts.filter((part) => part.image_url ?? part.inlineData).length,
  };
}
