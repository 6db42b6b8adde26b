import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { assistant, removeScratch, scratch, tool, toolUse, user, writeFiles } from '@vibe-replay/discovery/testing';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { asked, chatRows, said, writeEditor } from '../../../discovery/src/assistants/cursor/testing.ts';
import { idOf, numbersOf, serverAt, sessionFile } from '../testing.ts';

afterAll(removeScratch);

const MORE = ' Then tell me what you found out, in as many words as it takes to be clear about the whole matter.';
const FILES = {
  ...sessionFile(1, [
    user(`Fix the rounding error in the cart.${MORE}`),
    tool('Write', { file_path: '/srv/app/src/cart.tsx', content: 'const [total] = useState(0);\n' }),
    assistant('It is 100% exact now.'),
  ]),
  ...sessionFile(
    2,
    [
      user(`An error in login, maybe rounding of the token time.${MORE}`),
      tool('Read', { file_path: '/srv/portal/auth.py' }, 'connection refused => retry'),
      assistant('I tried 100 times. useState is not involved. 购物车'),
    ],
    '/srv/portal',
  ),
  ...sessionFile(3, [user('Hi'), assistant('Hello.')]),
  ...sessionFile(4, [user('<command-name>/model</command-name>')]),
};

let server: Awaited<ReturnType<typeof serverAt>>;
beforeAll(async () => {
  const home = scratch(FILES);
  const time = new Date(2026, 0, 15, 10).getTime();
  const bubbles = [asked(`Speed up the cart page.${MORE}`), said('Like so:\n```js\nmemoise(render)\n```')];
  await writeEditor(home, chatRows(idOf(5), bubbles, { createdAt: time, lastUpdatedAt: time }));
  server = await serverAt(home);
});

test.each([
  [{}, [5, 2, 1]],
  [{ limit: 1 }, [5]],
  [{ minLength: 0 }, [5, 3, 2, 1]],
  [{ includeEmpty: true }, [5, 4, 2, 1]],
  [{ minQualityScore: 30 }, [1]],
  [{ hasCodeBlocks: true }, [5, 1]],
  [{ hasCodeBlocks: false }, [2]],
  [{ keywords: ['login', 'SPEED UP'] }, [5, 2]],
  [{ projectPath: 'portal' }, [2]],
  [{ projectPath: '/srv/app' }, [1]],
  [{ filePattern: '.tsx' }, [1]],
  [{ filePattern: '*.py' }, [2]],
  [{ relevantFiles: ['auth.py', './src/cart.tsx', 'art.tsx'] }, [2, 1]],
  [{ startDate: '2026-01-02', endDate: '2026-01-02' }, [2]],
  [{ timeRange: 'last week', endDate: '2026-01-01' }, [5]],
  [{ timeRange: '7d' }, [5]],
  [{ topic: 'authentication' }, [2]],
  [{ source: 'cursor' }, [5]],
])('lists by %j', async (input, numbers) => {
  expect(numbersOf((await server.call('list_conversations', input)).conversations)).toEqual(numbers);
});

test('a summary has the tasks, checks and what is worth a look, each with its step', async () => {
  const records = [
    user('Run the tests on every push'),
    tool('Write', { file_path: '/srv/app/.github/workflows/ci.yml', content: 'on: push\n' }),
    tool('Bash', { command: 'pytest' }, '=== 4 passed in 0.1s ==='),
  ];
  const { call } = await serverAt(scratch(sessionFile(1, records)));
  expect(await call('get_conversation', { conversationId: '1', summaryOnly: true })).toMatchObject({
    tasks: [{ step: '1', text: 'Run the tests on every push' }],
    checks: [{ step: '3', text: 'Tests: 4 passed' }],
    worthALook: [{ step: '2', text: expect.stringContaining('ci.yml') }],
  });
});

test('a list has summaries and scores as asked', async () => {
  const [plain] = (await server.call('list_conversations', { projectPath: 'app' })).conversations;
  expect(plain.summary.outcome).toBe('It is 100% exact now.');
  expect(Object.keys(plain).filter((key) => key.endsWith('Score'))).toEqual([]);
  const { conversations } = await server.call('list_conversations', {
    keywords: ['cart', 'exact'],
    includeAiSummaries: false,
    includeQualityScore: true,
    includeRelevanceScore: true,
  });
  expect(conversations.map((each) => [each.summary, each.qualityScore, each.relevanceScore])).toEqual([
    [undefined, 20, 0.5],
    [undefined, 35, 1],
  ]);
});

test.each([
  [{ query: 'ROUNDING error' }, [1]],
  [{ query: 'round' }, [1, 2]],
  [{ query: '100%' }, [1]],
  [{ query: '=>' }, [2]],
  [{ query: '"foo-bar" OR (' }, []],
  [{ query: '购物' }, [2]],
  [{ query: 'cart', source: 'cursor' }, [5]],
  [{ query: 'cart', endDate: '2026-01-01' }, [1]],
  [{ query: 'error', keywords: ['login'] }, [2]],
  [{ startDate: '2026-01-04' }, [4, 5]],
  [{ keywords: ['exact', 'login'] }, [1, 2]],
  [{ keywords: ['cart', 'exact'], keywordOperator: 'AND' }, [1]],
  [{ likePattern: '%se_tate(%' }, [1]],
  [{ likePattern: '%ion refused%retry' }, [2]],
  [{ likePattern: '%retry%refused%' }, []],
  [{ likePattern: 'fix the%' }, [1]],
  [{ likePattern: 'rounding%' }, []],
  [{ likePattern: 'h_' }, [3]],
  [{ likePattern: `${'%_'.repeat(300)}%` }, []],
  [{ query: 'portal', searchType: 'project' }, [2]],
  [{ query: 'cart', searchType: 'files' }, [1]],
  [{ likePattern: 'src/%.tsx', searchType: 'files' }, [1]],
  [{ keywords: ['useState', 'memoise'], searchType: 'code' }, [1, 5]],
  [{ keywords: ['useState', 'memoise'], includeCode: false }, [2]],
])('searches by %j', async (input, numbers) => {
  expect(numbersOf((await server.call('search_conversations', input)).conversations).sort()).toEqual(numbers);
});

test('a search puts the best first, names steps, and goes on from its cursor', async () => {
  const pages = await server.pages('search_conversations', { keywords: ['rounding', 'cart'], maxResults: 1 });
  const found = pages.flatMap((text) => JSON.parse(text).conversations);
  expect(numbersOf(found).sort()).toEqual([1, 2, 5]);
  expect(found[0]).toMatchObject({ conversationId: idOf(1), matched: ['rounding', 'cart'] });
  expect(found[0].matches[0]).toEqual({ step: '1', kind: 'prompt', excerpt: expect.stringContaining('Fix the') });
});

test('exact text is found behind better-ranked steps that only have its words', async () => {
  const records = [1, 2, 3, 4].flatMap((number) => [user(`size ${number}`), assistant('Yes')]);
  const { call } = await serverAt(scratch(sessionFile(1, [...records, assistant('Call size() for that')])));
  expect((await call('search_conversations', { query: 'size()' })).conversations[0].matches).toHaveLength(1);
});

test.each([
  ['list_conversations', { timeRange: 'a while back' }, 'is not a time'],
  ['list_conversations', { startDate: '2026-02-31' }, 'is not a time'],
  ['list_conversations', { startDate: '2026-02-02', endDate: '2026-02-01' }, 'is after'],
  ['list_conversations', { source: 'eliza' }, 'is not a source'],
  ['list_conversations', { limit: 101 }, 'limit'],
  ['list_conversations', { since: '7d' }, 'since'],
  ['list_conversations', { cursor: 'next' }, 'nextCursor'],
  ['search_conversations', { query: ' ' }, 'at least one'],
  ['get_conversation', { conversationId: '../x' }, 'no conversation'],
  ['get_conversation_analytics', { scope: 'project' }, 'needs projectPath'],
  ['read_steps', { conversationId: '1', from: 9 }, 'it has 3 steps'],
])('%s refuses %j', async (name, input, cause) => {
  expect(await server.refusal(name, input)).toContain(cause);
});

test('analytics count what is in scope, with the breakdowns that are asked for', async () => {
  const all = await server.call('get_conversation_analytics');
  expect(all.overview).toMatchObject({ conversations: 5, prompts: 4, toolCalls: 2 });
  expect(Object.keys(all.breakdowns)).toEqual(['files', 'languages']);
  expect(all.breakdowns.languages.map(({ name }) => name).sort()).toEqual(['python', 'typescript']);
  const project = await server.call('get_conversation_analytics', { scope: 'project', projectPath: 'portal' });
  expect(project.breakdowns.files).toEqual([{ name: 'auth.py', conversations: 1 }]);
  const recent = await server.call('get_conversation_analytics', {
    scope: 'recent',
    recentDays: 7,
    includeBreakdowns: ['temporal', 'size'],
    includeConversationDetails: true,
  });
  expect(recent.breakdowns.temporal.latestDays).toEqual([{ name: '2026-01-15', conversations: 1 }]);
  expect(recent.breakdowns.size.map(({ conversations }) => conversations)).toEqual([1, 0, 0, 0]);
  expect(numbersOf(recent.conversations)).toEqual([5]);
});

test('new sessions are noticed, and the one that calls is left out', async () => {
  const home = scratch(FILES);
  const { call } = await serverAt(home, { env: { CLAUDE_CODE_SESSION_ID: idOf(6) } });
  const found = async (more = {}, meta?) =>
    numbersOf((await call('search_conversations', { query: 'zebra', ...more }, meta)).conversations).sort();
  writeFiles(home, sessionFile(6, [user('A zebra')]));
  expect(await found()).toEqual([]);
  expect(await found({ includeCurrentSession: true })).toEqual([6]);
  // After /clear the same server is called from a new session.
  writeFiles(home, sessionFile(7, [user('That zebra again'), toolUse('toolu_asking', 'search', {})]));
  expect(await found({}, { 'claudecode/toolUseId': 'toolu_asking' })).toEqual([6]);
});

test('a call that cannot wait for indexing says so, and others are answered meanwhile', async () => {
  const home = scratch(FILES);
  const lock = join(home, '.cache/vibe-replay/index/lock');
  mkdirSync(lock, { recursive: true });
  writeFileSync(join(lock, `${process.pid}-other`), '');
  const { call, refusal, client } = await serverAt(home, {}, { patienceMs: 0 });
  expect(await refusal('search_conversations', { query: 'cart' })).toContain('still being indexed');
  expect((await client.listTools()).tools.length).toBeGreaterThan(0);
  expect((await call('read_steps', { conversationId: '3' })).steps).toHaveLength(2);
  rmSync(join(lock, `${process.pid}-other`));
  await expect.poll(() => readdirSync(join(lock, '..')), { timeout: 60_000 }).toContain('list');
  expect(numbersOf((await call('search_conversations', { query: 'cart' })).conversations)).toEqual([1]);
});

test('a scan that runs out of time ends with a cursor, and loses nothing', async () => {
  const home = scratch(FILES);
  await (await serverAt(home)).call('search_conversations', { query: 'cart' });
  const pages = await (await serverAt(home, {}, { patienceMs: 0 })).pages('search_conversations', {
    likePattern: '%art%',
  });
  expect(pages.map((text) => numbersOf(JSON.parse(text).conversations))).toEqual([[], [], [], [1]]);
});
