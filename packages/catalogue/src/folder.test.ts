import { appendFileSync, cpSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { NO_PROGRESS } from '@vibe-replay/discovery';
import {
  assistant,
  FIXTURES,
  hostAt,
  removeScratch,
  SESSION_ID,
  scratch,
  transcript,
  user,
  writeFiles,
} from '@vibe-replay/discovery/testing';
import { filesBelow } from '@vibe-replay/platform';
import { afterAll, expect, test } from 'vitest';
import { failuresOf, findAtPath, findSessions } from './catalogue.ts';

afterAll(removeScratch);

const chat = (...prompts) => transcript(prompts.flatMap((prompt) => [user(prompt), assistant('Yes')]));
const agent = (word) =>
  transcript([user(`Look for ${word}`), assistant(`Found ${word}`)], { isSidechain: true, agentId: word }, word);
const inFolder = (folder, home = scratch()) => findAtPath(folder, hostAt(home));
const textOf = async (listing) => JSON.stringify((await listing.load(NO_PROGRESS)).events);
const titles = ({ listings }) => listings.map(({ title }) => title).sort();

test.each(['codex', 'pi'])('%s files that were renamed and scattered give the same sessions', async (name) => {
  const home = scratch();
  cpSync(join(FIXTURES, name, 'home'), home, { recursive: true });
  // Only its name ties the file that Codex starts after a revert to the one before.
  for (const path of filesBelow(home)) if (/rollout-.*_[\w-]{36}\./.test(path)) rmSync(path);
  const folder = scratch();
  filesBelow(home).forEach((path, index) => {
    writeFiles(folder, { [`${index % 3}/a/b/c/d/${index % 2}/chat ${index}`]: readFileSync(path) });
  });
  const usage = async ({ listings }) =>
    Object.fromEntries(
      await Promise.all(listings.map(async (each) => [each.id, (await each.load(NO_PROGRESS)).usage])),
    );
  const expected = await usage(await findSessions(hostAt(home)));
  expect(expected).not.toEqual({});
  expect(await usage(await inFolder(folder))).toEqual(expected);
});

test('sub-agents nest once wherever they lie, and one that is added later is noticed', async () => {
  const folder = scratch({ 'talk.txt': chat('Otters'), 'subagents/x.jsonl': agent('kelp'), 'again/y': agent('kelp') });
  const home = scratch();
  const { listings, roots } = await inFolder(folder, home);
  expect(listings).toMatchObject([{ id: SESSION_ID, title: 'Otters' }]);
  expect(roots[0].skipped).toEqual([]);
  expect((await textOf(listings[0])).match(/Found kelp/g)).toHaveLength(1);
  const stamp = listings[0].stamp();
  writeFiles(folder, { 'z.jsonl': agent('clams') });
  const [later] = (await inFolder(folder, home)).listings;
  expect(later.stamp()).not.toBe(stamp);
  expect(await textOf(later)).toContain('Found clams');
});

test('a sub-agent without its parent is a session', async () => {
  const found = await inFolder(scratch({ 'a.jsonl': agent('kelp'), 'b.jsonl': agent('clams') }));
  expect(titles(found)).toEqual(['Look for clams', 'Look for kelp']);
});

test('passes over .git and node_modules, survives loops, and names a damaged file', async () => {
  const folder = scratch({
    'a/good.jsonl': chat('Otters'),
    '.git/b.jsonl': chat('Git'),
    'node_modules/c.jsonl': chat('Modules'),
    'torn.jsonl': '{"type":"user","mess',
    'data.jsonl': [{ x: 1 }],
  });
  symlinkSync(folder, join(folder, 'a/up'));
  symlinkSync('loop', join(folder, 'loop'));
  const found = await inFolder(folder);
  expect(titles(found)).toEqual(['Otters']);
  expect(failuresOf(found)).toMatchObject([{ path: join(folder, 'torn.jsonl'), reason: /line 1 is not valid JSON/ }]);
});

test('a file that becomes a session is found', async () => {
  const [folder, home] = [scratch({ 'a.jsonl': [{ x: 1 }] }), scratch()];
  expect(titles(await inFolder(folder, home))).toEqual([]);
  appendFileSync(join(folder, 'a.jsonl'), `${JSON.stringify(chat('Otters')[0])}\n`);
  expect(titles(await inFolder(folder, home))).toEqual(['Otters']);
});

test('of copies with one id the fullest is listed, though another is dated later', async () => {
  const home = scratch({
    '.claude/projects/a/x.jsonl': chat('Otters', 'And beavers'),
    '.claude/projects/b/x.jsonl': [chat('Otters')[0], { ...chat('Otters')[1], timestamp: '2026-05-01T00:00:00Z' }],
  });
  const { listings } = await findSessions(hostAt(home));
  expect(listings).toMatchObject([{ path: join(home, '.claude/projects/a/x.jsonl'), twins: [{}] }]);
});

test.each([
  ['share nothing', chat('Otters'), chat('Beavers')],
  ['went different ways', chat('Start', 'Otters'), chat('Start', 'Beavers')],
])('conversations with one id that %s are both listed', async (_, first, second) => {
  const home = scratch({ '.claude/projects/a/x.jsonl': first, '.claude/projects/b/x.jsonl': second });
  const { listings } = await findSessions(hostAt(home));
  expect(listings.map(({ id }) => id).sort()).toEqual([SESSION_ID, expect.stringMatching(/@[0-9a-f]{8}$/)]);
  expect((await Promise.all(listings.map(textOf))).join()).toMatch(/Otters.*Beavers|Beavers.*Otters/);
});

test.each([
  ['the home', 0],
  ['a root', 1],
])('a sub-agent that %s has alone is not listed beside the parent that shows it', async (_, alone) => {
  const rollout = (id, source) => {
    const records = [
      { type: 'session_meta', payload: { id, cwd: '/srv/app', source } },
      { type: 'event_msg', payload: { type: 'user_message', message: `Work on ${id}` } },
      { type: 'event_msg', payload: { type: 'agent_message', message: 'Done' } },
    ];
    return records
      .map((record) => `${JSON.stringify({ timestamp: '2026-01-02T03:04:05.000Z', ...record })}\n`)
      .join('');
  };
  const agentId = SESSION_ID.replace(/^./, 'f');
  const child = { [agentId]: rollout(agentId, { subagent: { thread_spawn: { parent_thread_id: SESSION_ID } } }) };
  const family = { ...child, [SESSION_ID]: rollout(SESSION_ID, 'cli') };
  const [home, root] = ['.codex/sessions/2026/01/02/', ''].map((folder, place) =>
    scratch(
      Object.fromEntries(
        Object.entries(place === alone ? child : family).map(([id, text]) => [
          `${folder}rollout-2026-01-02T03-04-05-${id}.jsonl`,
          text,
        ]),
      ),
    ),
  );
  const { listings, bySource, roots } = await findSessions({ ...hostAt(home), roots: [root] });
  expect([...bySource, ...roots].flatMap((found) => found.listings)).toHaveLength(2);
  expect(listings.map(({ id }) => id)).toEqual([SESSION_ID]);
  // The archive must still keep it.
  expect(listings[0].liveAgents?.map(({ id }) => id)).toEqual(alone ? undefined : [agentId]);
});
