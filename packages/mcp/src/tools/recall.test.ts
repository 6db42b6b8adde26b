import { assistant, removeScratch, scratch, tool, user } from '@vibe-replay/discovery/testing';
import { afterAll, expect, test } from 'vitest';
import { REPLY_BYTES } from '../reply.ts';
import { idOf, numbersOf, serverAt, sessionFile } from '../testing.ts';

afterAll(removeScratch);

const FILES = {
  ...sessionFile(1, [user('The crawler gets blocked'), assistant('It now fetches pages singly.')]),
  ...sessionFile(2, [user('Name the crawler'), assistant('Spider.'), user('Tidy up'), assistant('Done.')], '/srv/zoo'),
};

test('recall gives the best turns with their request and answer, within the filters', async () => {
  const { call } = await serverAt(scratch(FILES));
  expect((await call('recall', { question: 'why does the crawler fetch one page at a time?' })).turns[0]).toMatchObject(
    {
      conversationId: idOf(1),
      step: '2',
      asked: { step: '1', text: 'The crawler gets blocked' },
      concluded: { step: '2', text: 'It now fetches pages singly.' },
      missing: [],
    },
  );
  expect(numbersOf((await call('recall', { question: 'crawler', projectPath: 'zoo' })).turns)).toEqual([2]);
  expect(await call('recall', { question: 'why did we' })).toMatchObject({
    turns: [],
    guidance: expect.stringContaining('too common'),
  });
});

test('a search for text that is nowhere falls back to recall, unless it is narrowed, and says so', async () => {
  const { call } = await serverAt(scratch(FILES));
  const query = 'blocked crawlers';
  const reply = await call('search_conversations', { query });
  expect(reply).toMatchObject({ fallback: 'recall', guidance: expect.stringContaining('fell back') });
  expect(reply.conversations[0]).toMatchObject({
    conversationId: idOf(1),
    matches: [{ step: '1', concluded: { step: '2' } }],
  });
  expect((await call('search_conversations', { query, searchType: 'code' })).conversations).toEqual([]);
  expect(await call('search_conversations', { query: 'gets blocked' })).not.toHaveProperty('fallback');
});

test.each([
  ['recall', { question: 'otters herring', limit: 20 }],
  ['search_conversations', { query: 'otters herring', maxResults: 20 }],
])('%s pages long turns under the budget, each once', async (name, input) => {
  const records = Array.from({ length: 30 }, (_, n) => [user(`Otter ${n}`), assistant(`Herring ${'鱼'.repeat(2000)}`)]);
  const pages = await (await serverAt(scratch(sessionFile(1, records.flat())))).pages(name, input);
  for (const page of pages) expect(Buffer.byteLength(page)).toBeLessThanOrEqual(REPLY_BYTES);
  const asked = pages.join().match(/"text": "Otter \d+"/g);
  expect([asked.length, new Set(asked).size]).toEqual([30, 30]);
});

test('a right guess at a masked secret gets the same reply as a wrong one', async () => {
  const [right, wrong] = ['Zq8vK2mXw9Lp4Rt7Yb3Nc6', 'Hd5sJ7nQe2Wk8Ty4Ub6Mc1'];
  const records = [
    user('Sign the crawler in'),
    tool('Bash', { command: 'cat .env' }, `password = "${right}"`),
    assistant(`It uses ${right}.`),
  ];
  const { pages } = await serverAt(scratch({ ...FILES, ...sessionFile(3, records) }));
  const repliesTo = async (guess: string) => {
    const replies = [];
    for (const text of [guess, guess.slice(0, 6), `crawler ${guess}`, `"uses ${guess}"`]) {
      replies.push(await pages('recall', { question: text }), await pages('search_conversations', { query: text }));
      replies.push(await pages('search_conversations', { likePattern: `%${text}%` }));
    }
    return replies.join().replaceAll(guess, 'GUESS');
  };
  expect(await repliesTo(right)).toBe(await repliesTo(wrong));
  expect((await pages('recall', { question: 'sign crawler' })).join()).toContain('It uses [masked:secret].');
});
