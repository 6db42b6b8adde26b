import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { removeScratch, SESSION_ID, scratch, tool, transcript, user } from '../../testing.ts';
import { contextAt, fromParts, load, open } from '../testing.ts';
import { cowork } from './index.ts';

afterAll(removeScratch);

const ACCOUNT = '.config/Claude/local-agent-mode-sessions/org/account';
const LINES = transcript([user('Sort the recipes'), tool('mcp__workspace__bash', { command: 'ls' }, 'a.txt')]);
const RECORD = {
  cliSessionId: SESSION_ID,
  title: 'Recipes',
  userSelectedFolders: ['/srv/glazes'],
  systemPrompt: 'Private',
};

const sessionIn = (folder) => ({
  [`${folder}/local_1.json`]: JSON.stringify(RECORD),
  [`${folder}/local_1/audit.jsonl`]: LINES,
  [`${folder}/local_1/.claude/projects/-sessions-otter/${SESSION_ID}.jsonl`]: LINES,
});

test.each([ACCOUNT, `${ACCOUNT}/agent`])('a session in %s is read once, with its record', async (folder) => {
  const { listings } = await cowork.find(contextAt(scratch(sessionIn(folder))));
  const expected = { id: SESSION_ID, source: 'claude-cowork', title: 'Recipes', project: '/srv/glazes' };
  expect(listings).toMatchObject([expected]);
  const session = await load(listings[0]);
  expect(session).toMatchObject({ ...expected, events: [{ type: 'prompt' }, { kind: 'shell', command: 'ls' }] });
  expect(JSON.stringify(session)).not.toContain('Private');
  expect(await fromParts(cowork, listings[0])).toEqual(session);
});

test.each(Object.keys(sessionIn(ACCOUNT)))('%s opens the session', async (path) => {
  expect(await open(join(scratch(sessionIn(ACCOUNT)), path))).toMatchObject({
    source: 'claude-cowork',
    title: 'Recipes',
  });
});

test('the packaged Windows app is searched too', async () => {
  const folder = 'AppData/Local/Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude/local-agent-mode-sessions/o/a';
  const { listings } = await cowork.find(contextAt(scratch(sessionIn(folder)), { layout: 'win32' }));
  expect(listings).toHaveLength(1);
});

test('a session without a transcript is reported', async () => {
  const home = scratch({ [`${ACCOUNT}/local_1.json`]: '{}', [`${ACCOUNT}/local_2/audit.jsonl`]: LINES });
  expect((await cowork.find(contextAt(home))).skipped).toMatchObject([
    { reason: expect.stringContaining('audit log'), failed: true },
    { reason: 'has no conversation on this machine', failed: false },
  ]);
});

test('a damaged record costs the title and project, and says so', async () => {
  const home = scratch({ ...sessionIn(ACCOUNT), [`${ACCOUNT}/local_1.json`]: JSON.stringify(RECORD).slice(0, 70) });
  const { listings } = await cowork.find(contextAt(home));
  expect(await load(listings[0])).toMatchObject({
    project: null,
    events: [{ text: 'Sort the recipes' }, {}],
    warnings: [expect.stringContaining('local_1.json is damaged')],
  });
});
