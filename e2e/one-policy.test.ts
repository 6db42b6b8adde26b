import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { assistant, removeScratch, scratch, tool, user, writeFiles } from '../packages/discovery/src/testing.ts';
import { callsOf, idOf, repository, sessionFile } from '../packages/mcp/src/testing.ts';
import { COMMAND, cleanEnv, exported, vibeReplay } from './command.ts';

afterAll(removeScratch);

const PASSWORD = 'Zq8vK2mXw9Lp4Rt7Yb3Nc6';
const LINE = 'export const retriesBeforeGivingUp = countRetries(2);';
const BASE = `const password = "${PASSWORD}";\n${'// filler\n'.repeat(20)}check(user, "${PASSWORD}");\nretries = 1;\n`;
const HIDDEN = new RegExp(`${PASSWORD}|Zorblax|TICKET-\\d`, 'i');
const CONFIG = {
  redact: { literals: ['Zorblax'], patterns: ['TICKET-\\d{4}'] },
  prices: { 'house-model': { input: 1000, output: 2000 } },
};

/** A session whose password only the unshared part of a file declares, with the user's own rules and prices. */
function shopWithSession(config = CONFIG) {
  const shop = repository();
  const filePath = join(shop.root, 'kiln.js');
  const paidFor = (model) => ({ message: { id: model, model, usage: { input_tokens: 1000, output_tokens: 100 } } });
  const edit = { filePath, oldString: 'retries = 1;', newString: LINE, originalFile: BASE };
  const records = [
    user('Raise the retries for Zorblax, as TICKET-1234 asks'),
    assistant(`The kiln signs in with ${PASSWORD}, so it retries.`, paidFor('house-model')),
    tool('Edit', { file_path: filePath, old_string: edit.oldString, new_string: LINE }, 'ok', { toolUseResult: edit }),
    assistant('Zorblax now gets two retries.', paidFor('claude-sonnet-4-5')),
  ];
  const home = scratch({
    ...sessionFile(1, records, shop.root),
    '.config/vibe-replay/config.json': JSON.stringify(config),
  });
  shop.commit(1, 'Retry for Zorblax', { 'kiln.js': `${LINE}\n` });
  return { home, cwd: shop.root };
}

async function dashboardAt({ home, cwd }) {
  const server = spawn(process.execPath, [COMMAND, 'serve', '--port', '0'], { cwd, env: cleanEnv(home) });
  onTestFinished(() => server.kill() && once(server, 'exit'));
  const address = String(await once(server.stdout, 'data')).trim();
  return (path, query = {}) => fetch(`${address.replace('/?', `${path}?`)}&${new URLSearchParams(query)}`);
}

async function withMcp({ home, cwd }, work) {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [COMMAND, 'mcp'], env: cleanEnv(home), cwd }),
  );
  try {
    await work(callsOf(client).call);
  } finally {
    await client.close();
  }
}

test('the command, the dashboard and MCP give the same text and figures', async () => {
  const where = shopWithSession();
  const run = (...args) => vibeReplay(args, where).stdout;
  const session = exported(['latest'], where);
  const markdown = run('export', 'latest', '--format', 'markdown');
  const [asked, reasoning] = session.events.map(({ text }) => text);
  expect(asked).toBe('Raise the retries for [masked:secret], as [masked:secret] asks');
  expect(reasoning).toBe('The kiln signs in with [masked:secret], so it retries.');
  // $1.20 at the user's own price, and $0.0045 at the listed one.
  expect(session.stats.costUsd).toBe(1.2045);
  const figures = { costUsd: 1.2045, tokens: session.stats.tokens, prompts: 1, toolCalls: 1 };
  expect(JSON.parse(run('stats', '--json')).totals).toMatchObject(figures);
  const [link] = JSON.parse(run('why', 'kiln.js:1', '--json'));
  expect(link).toMatchObject({ title: session.title, prompt: { text: asked }, reasoning: { text: reasoning } });
  expect(JSON.stringify(link) + run('why', 'kiln.js:1') + markdown).not.toMatch(HIDDEN);

  const fromDashboard = await dashboardAt(where);
  const key = { session: `claude-code:${idOf(1)}` };
  expect(await (await fromDashboard('/api/export', { ...key, format: 'json' })).json()).toEqual(session);
  expect(await (await fromDashboard('/api/export', { ...key, format: 'markdown' })).text()).toBe(markdown);
  expect((await (await fromDashboard('/api/usage')).json()).days.totals).toMatchObject(figures);

  await withMcp(where, async (call) => {
    const conversationId = idOf(1);
    const replies = {
      whole: await call('get_conversation', { conversationId }),
      summary: await call('get_conversation', { conversationId, summaryOnly: true }),
      steps: await call('read_steps', { conversationId }),
      found: await call('search_conversations', { query: 'signs in' }),
      recalled: await call('recall', { question: 'how does the kiln sign in?' }),
      why: await call('why', { target: 'kiln.js:1' }),
      analytics: await call('get_conversation_analytics'),
    };
    expect(JSON.stringify(replies)).not.toMatch(HIDDEN);
    expect(replies.whole).toMatchObject({ title: session.title, stats: figures });
    expect(readFileSync(replies.whole.filePath, 'utf8')).toContain(markdown);
    expect(replies.summary.summary).toEqual({ asked, outcome: session.events.at(-1).text });
    expect(replies.steps.steps.slice(0, 2).map(({ text }) => text)).toEqual([asked, reasoning]);
    expect(replies.found.conversations[0].matches[0].excerpt).toBe(reasoning);
    expect(replies.recalled.turns[0]).toMatchObject({ excerpt: reasoning, asked: { text: asked } });
    const { sessionId, ...sameLink } = link;
    expect(replies.why.links[0]).toMatchObject({ ...sameLink, conversationId: sessionId });
    expect(replies.analytics.overview).toMatchObject(figures);
  });
});

test('a rule that is added later reaches the quotations that were cached before it', () => {
  const where = shopWithSession({});
  const why = () => vibeReplay(['why', 'kiln.js:1'], where).stdout;
  expect(why()).toContain('Zorblax');
  writeFiles(where.home, { '.config/vibe-replay/config.json': JSON.stringify(CONFIG) });
  expect(why()).toContain('Raise the retries for [masked:secret]');
  expect(why()).not.toMatch(HIDDEN);
});

test('a rule as short as a digit leaves the ids and steps that MCP gives usable', async () => {
  await withMcp(shopWithSession({ redact: { literals: ['3', '1111'] } }), async (call) => {
    const { links } = await call('why', { target: 'kiln.js:1' });
    expect(links[0]).toMatchObject({ conversationId: idOf(1), step: '3' });
  });
});
