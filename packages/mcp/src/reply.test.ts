import { readdirSync, readFileSync, statSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { assistant, removeScratch, scratch, tool, transcript, user, writeFiles } from '@vibe-replay/discovery/testing';
import { RECALL_MARK } from '@vibe-replay/history';
import { afterAll, expect, test } from 'vitest';
import { random } from '../../privacy/src/testing.ts';
import { REPLY_BYTES } from './reply.ts';
import { idOf, NOW, repository, serverAt, sessionFile } from './testing.ts';

afterAll(removeScratch);

const CODE = 'export const totalInCents = (items) => items.reduce(addPrice, 0);\n';

test.each([
  ['a token', `ghp_${random(36)}`, {}],
  ["the user's literal", `Zq${random(38)}`, { literals: [`Zq${random(38)}`] }],
  ["the user's pattern", `Zq${random(38)}`, { patterns: ['Zq\\w{38}'] }],
])('no reply has any of %s, wherever a cut falls in it', async (_, secret, redact) => {
  const shop = repository();
  // It stands across the cuts of a title, an excerpt, a summary, a quote and a step's part.
  const text = [85, 225, 585, 685, 2985].reduce((all, at) => `${all.padEnd(at - 1, ' cart')} ${secret}`, 'Cart');
  const path = join(shop.root, 'cart.js');
  const records = [
    user(text),
    assistant(text),
    tool('Write', { file_path: path, content: CODE }, text),
    assistant(text),
  ];
  const home = scratch({
    ...sessionFile(1, records, shop.root),
    '.config/vibe-replay/config.json': JSON.stringify({ redact }),
  });
  const commitHash = shop.commit(1, `Use ${secret}`, { 'cart.js': CODE });
  const { pages, call, refusal } = await serverAt(home);
  const replies = [
    ...(await pages('list_conversations', {})),
    ...(await pages('search_conversations', { query: 'cart' })),
    ...(await pages('search_conversations', { query: 'cart unheard' })),
    ...(await pages('recall', { question: 'cart' })),
    ...(await pages('get_conversation_analytics', { includeConversationDetails: true })),
    ...(await pages('list_conversation_commits', {})),
    ...(await pages('get_commit_conversations', { commitHash })),
    ...(await pages('get_file_context', { filePath: path, keywords: ['cart'] })),
    ...(await pages('read_steps', { conversationId: '1' })),
    ...(await pages('review', { range: commitHash })),
    JSON.stringify(await call('get_conversation', { conversationId: '1', summaryOnly: true })),
    JSON.stringify(await call('link_conversation_commit', { conversationId: '1', commitHash })),
    readFileSync((await call('get_conversation', { conversationId: '1' })).filePath, 'utf8'),
  ];
  for (const reply of replies) {
    expect(reply.slice(0, 400)).toContain(RECALL_MARK);
    expect(reply).toContain('masked:secret');
    expect(reply).not.toContain(secret.slice(0, 7));
  }
  expect(await refusal('get_conversation', { conversationId: secret })).not.toContain(secret.slice(0, 7));
});

test.each(['json', 'compact-json'])('one huge step comes whole, in %s pages under the budget', async (outputMode) => {
  const output =
    Array.from({ length: 4000 }, (_, index) => `${index} "购物"😀\u2028\u2029`).join('') + '\u2028'.repeat(9000);
  const home = scratch(
    sessionFile(1, [user('Go'), tool('Bash', { command: 'make' }, `${output}.`), assistant('Done')]),
  );
  const { pages, call } = await serverAt(home);
  const texts = await pages('read_steps', { conversationId: '1', from: 2, to: '2', outputMode });
  for (const text of texts) {
    expect(Buffer.byteLength(text)).toBeLessThanOrEqual(REPLY_BYTES);
    expect(text).not.toMatch(/[\u2028\u2029]|\\ud83d/);
    expect(text.includes('\n')).toBe(outputMode === 'json');
  }
  const parts = texts.flatMap((text) => JSON.parse(text).steps);
  expect(parts.map((part) => part.output ?? '').join('')).toBe(`${output}.`);
  const { steps } = await call('read_steps', { conversationId: 'latest', includeOutput: false });
  expect(steps.map(({ text }) => text)).toEqual(['Go', 'make', 'Done']);
});

test('a list of large entries is paged under the budget, each entry once', async () => {
  const long = '购'.repeat(50_000);
  const records = [
    { type: 'custom-title', customTitle: long.slice(0, 1200) },
    user(long),
    tool('Read', { file_path: `/${long}` }),
    assistant(long),
  ];
  const numbers = [9, 8, 7, 6, 5, 4, 3, 2, 1];
  const home = scratch(Object.assign({}, ...numbers.map((number) => sessionFile(number, records))));
  const texts = await (await serverAt(home)).pages('list_conversations', { limit: 100 });
  expect(Math.max(...texts.map((text) => Buffer.byteLength(text)))).toBeLessThanOrEqual(REPLY_BYTES);
  const listed = texts.flatMap((text) => JSON.parse(text).conversations);
  expect(listed.map(({ conversationId }) => conversationId)).toEqual(numbers.map(idOf));
});

test('a whole conversation goes to a private file in the cache, which keeps 50 for 7 days', async () => {
  const home = scratch({
    '.claude/projects/app/odd.jsonl': transcript([user('Go'), assistant('Done')], { sessionId: '../../odd one' }),
  });
  const folder = join(home, '.cache/vibe-replay/conversations');
  const { call } = await serverAt(home);
  const addOld = (name, days) => {
    const time = new Date(NOW - days * 86_400_000);
    utimesSync(join(writeFiles(folder, { [name]: '' }), name), time, time);
  };
  addOld('expired.md', 8);
  const { filePath, stats } = await call('get_conversation', { conversationId: 'latest' });
  expect([dirname(filePath), readdirSync(folder).length, stats.steps]).toEqual([folder, 1, 2]);
  expect(readFileSync(filePath, 'utf8')).toContain('Done');
  if (process.platform !== 'win32') expect(statSync(filePath).mode & 0o077).toBe(0);
  for (let number = 1; number <= 50; number++) addOld(`${number}.md`, number / 10);
  await call('get_conversation', { conversationId: 'latest' });
  expect(readdirSync(folder)).toHaveLength(50);
  expect(readdirSync(folder)).not.toContain('50.md');
});

test('a path filter does not confirm a name that the rules mask', async () => {
  const records = [
    user('Price the cart. '.repeat(9)),
    tool('Write', { file_path: '/srv/zorblax-shop/zorblax.js', content: CODE }),
    assistant('Done'),
  ];
  const { call } = await serverAt(
    scratch({
      ...sessionFile(1, records, '/srv/zorblax-shop'),
      '.config/vibe-replay/config.json': JSON.stringify({ redact: { literals: ['zorblax'] } }),
    }),
  );
  const found = async (name, input) => (await call(name, input)).conversations.length;
  const guesses = (word) => [
    found('search_conversations', { query: word, searchType: 'files' }),
    found('search_conversations', { likePattern: `%${word.slice(0, 4)}%`, searchType: 'project' }),
    found('list_conversations', { filePattern: word }),
    found('list_conversations', { relevantFiles: [`*${word}*`] }),
    found('list_conversations', { projectPath: word }),
    found('get_file_context', { filePath: `*${word}*` }),
  ];
  expect(await Promise.all(guesses('shop'))).toEqual([1, 1, 1, 1, 1, 1]);
  expect(await Promise.all(guesses('zorblax'))).toEqual([0, 0, 0, 0, 0, 0]);
  expect(await found('list_conversations', { projectPath: '/srv/zorblax-shop' })).toBe(0);
});

test('totals and lessons do not confirm a piece of a masked project', async () => {
  const records = [
    user('Price the cart.'),
    assistant('Done'),
    user('No, never use floats for money'),
    assistant('Done'),
  ];
  const { call } = await serverAt(
    scratch({
      ...Object.assign({}, ...[1, 2, 3].map((number) => sessionFile(number, records, '/srv/zorblax-shop'))),
      '.config/vibe-replay/config.json': JSON.stringify({ redact: { literals: ['zorblax'] } }),
    }),
  );
  const countsFor = async (projectPath) => [
    (await call('get_conversation_analytics', { projectPath })).overview.prompts,
    (await call('lessons', { projectPath })).lessons.length,
  ];
  expect(await countsFor('shop')).toEqual([6, 1]);
  expect(await countsFor('zorb')).toEqual([0, 0]);
});
