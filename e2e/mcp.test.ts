import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { afterAll, expect, test } from 'vitest';
import { removeScratch, scratch, tool, user, writeFiles } from '../packages/discovery/src/testing.ts';
import { callsOf, idOf, repository, sessionFile } from '../packages/mcp/src/testing.ts';
import { runClient } from './client.ts';
import { COMMAND, cleanEnv, filesIn, recordedHome } from './command.ts';

afterAll(removeScratch);

const SERVER = { command: process.execPath, args: [COMMAND, 'mcp'] };
const CODE = 'export const totalInCents = (items) => items.reduce(addPrice, 0);\n';

test('the official client calls every tool and gets every prompt', async () => {
  const [home, shop] = [recordedHome(), repository()];
  const filePath = join(shop.root, 'cart.js');
  writeFiles(home, sessionFile(1, [user('Add up'), tool('Write', { file_path: filePath, content: CODE })], shop.root));
  const hash = shop.commit(1, 'Add the cart', { 'cart.js': CODE });
  const commitHash = hash.slice(0, 7);
  const before = [filesIn(join(home, '.claude')), filesIn(shop.root)];
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StdioClientTransport({ ...SERVER, env: cleanEnv(home), cwd: scratch() }));
  try {
    const { call } = callsOf(client);
    const CALLS = {
      list_conversations: [{ projectPath: 'shop-api', keywords: ['WELCOME10'] }, 'd3e0a7c1'],
      get_conversation: [{ conversationId: 'd3e0' }, '.md'],
      search_conversations: [{ query: 'WELCOME10' }, 'd3e0a7c1'],
      get_conversation_analytics: [{}, 'javascript'],
      list_conversation_commits: [{ conversationId: idOf(1) }, hash],
      get_commit_conversations: [{ commitHash }, idOf(1)],
      get_file_context: [{ filePath }, hash],
      link_conversation_commit: [{ conversationId: 'd3e0', commitHash }, hash],
      read_steps: [{ conversationId: idOf(1), from: 2 }, 'totalInCents'],
      recall: [{ question: 'what does the WELCOME10 code do?' }, 'd3e0a7c1'],
      why: [{ target: 'cart.js:1' }, 'wrote this line'],
      review: [{ range: commitHash }, idOf(1)],
      get_brief: [{ conversationId: 'd3e0' }, '## Still open'],
      lessons: [{}, 'There are no lessons'],
    };
    const { tools } = await client.listTools();
    expect(tools.map(({ name }) => name)).toEqual(Object.keys(CALLS));
    expect(tools.filter(({ annotations }) => !annotations.readOnlyHint).map(({ name }) => name)).toEqual([
      'get_conversation',
      'link_conversation_commit',
    ]);
    for (const [name, [input, expected]] of Object.entries(CALLS))
      expect(JSON.stringify(await call(name, input)), name).toContain(expected);
    const file = (await call('get_conversation', { conversationId: 'd3e0' })).filePath;
    expect(readFileSync(file, 'utf8')).toContain('WELCOME10');

    const { prompts } = await client.listPrompts();
    expect(prompts.map(({ name }) => name)).toEqual(['extract_rules', 'continue_session', 'find_chats']);
    for (const { name } of prompts)
      expect((await client.getPrompt({ name })).messages[0].content.text).toContain('read_steps');
  } finally {
    await client.close();
  }
  expect([filesIn(join(home, '.claude')), filesIn(shop.root)]).toEqual(before);
});

test('it writes only protocol, answers while a call waits for the index, and ends with its input', async () => {
  const home = recordedHome();
  const lock = join(home, 'own/cache/index/lock');
  mkdirSync(lock, { recursive: true });
  writeFileSync(join(lock, `${process.pid}-other`), '');
  const server = spawn(SERVER.command, SERVER.args, {
    env: { ...cleanEnv(home), VIBE_REPLAY_HOME: join(home, 'own') },
  });
  const closed = once(server, 'close');
  const said = { stdout: '', stderr: '' };
  for (const name of Object.keys(said))
    server[name].on('data', (data) => {
      said[name] += data;
    });
  const send = (message) => server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const clientInfo = { name: 'test', version: '1' };
  try {
    send({ id: 1, method: 'initialize', params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo } });
    send({ method: 'notifications/initialized' });
    server.stdin.write('not JSON\n');
    send({ id: 2, method: 'tools/call', params: { name: 'search_conversations', arguments: { query: 'cart' } } });
    await expect.poll(() => said.stderr, { timeout: 60_000 }).toContain('Waiting for another');
    send({ id: 3, method: 'tools/list' });
    await expect.poll(() => said.stdout, { timeout: 60_000 }).toContain('read_steps"');
  } finally {
    server.stdin.end();
  }
  expect(await closed).toEqual([0, null]);
  expect(
    said.stdout
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line).id),
  ).toEqual([1, 3]);
});

test('Claude Code lists the server as connected, and offers its tools to the model', async () => {
  const cwd = realpathSync(scratch());
  // The client checks servers only in a folder that its user has said they trust.
  const settings = { projects: { [cwd]: { hasTrustDialogAccepted: true } } };
  const where = { home: scratch({ '.claude.json': JSON.stringify(settings) }), cwd };
  await runClient(['mcp', 'add', '--scope', 'user', 'vibe-replay', '--', SERVER.command, ...SERVER.args], where);
  expect((await runClient(['mcp', 'list'], where)).stdout).toMatch(/^vibe-replay: .* Connected$/m);
  const { requests } = await runClient(['-p', 'Hello'], where);
  expect(JSON.stringify(requests)).toContain('mcp__vibe-replay__search_conversations');
});
