import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { statsOf } from '@vibe-replay/model';
import { filesBelow, LiveDatabase } from '@vibe-replay/platform';
import { afterAll, describe, expect, test } from 'vitest';
import { writerOn } from '../../../../platform/src/sqlite/testing.ts';
import { addShellActions } from '../../shell/session.ts';
import { FIXTURES, PIXEL, removeScratch, scratch, writeFiles } from '../../testing.ts';
import { contextAt, fromParts, load, open, outline, withAnyFields } from '../testing.ts';
import { opencode } from './index.ts';
import { DATABASE, FOLDER, homeWith, step, storageWith, stored, text, tool, user } from './testing.ts';

afterAll(removeScratch);

const RECORDED = readFileSync(join(FIXTURES, 'opencode/home', DATABASE));

const find = async (home) => (await opencode.find(contextAt(home))).listings;
const read = async (...messages) => load((await find(await homeWith({ ses_a: { messages } })))[0]);

const FAMILY = {
  ses_a: { messages: [user(text('Look')), step(tool('task', { prompt: 'Brief' }, { sessionId: 'ses_child' }))] },
  ses_child: { parentID: 'ses_a', messages: [user(text('Brief')), { ...step(text('Found')), cost: 0.5 }] },
  ses_other: { messages: [user(text('UNRELATED'))] },
};

describe('the database', () => {
  test('the recorded session has its true counts, under any name', async () => {
    const session = await open(join(scratch({ copy: RECORDED }), 'copy'));
    expect(statsOf(session)).toMatchObject({
      prompts: 2,
      toolCalls: 4,
      toolErrors: 1,
      tokens: { input: 6600, output: 327, cacheRead: 4800, cacheWrite: 0 },
      costUsd: 0.026145,
    });
    expect(session).toMatchObject({
      title: 'Fix cart total quantity',
      project: '/home/dev/shop-api',
      warnings: [],
      notes: [],
    });
    expect(session.events[0].text).toBe('The cart total ignores quantity. Please fix it.');
    expect(session.events[3]).toMatchObject({ startLine: 1, output: expect.stringMatching(/^function.*total };$/s) });
    expect(session.changes).toMatchObject([{ basis: 'net', added: 1, removed: 1 }]);
    const [listing] = await find(scratch({ [DATABASE]: RECORDED }));
    expect(addShellActions(await fromParts(opencode, listing))).toEqual(session);
  });

  test('a child is nested, and the parts hold that family alone', async () => {
    const listings = await find(await homeWith(FAMILY, { account: [['TOKEN']] }));
    expect(listings.map(({ title }) => title)).toEqual(['Look', 'UNRELATED']);
    const session = await load(listings[0]);
    expect(outline(session.events)).toEqual(['Look', ['Found']]);
    expect(session).toMatchObject({ title: '', reportedCostUsd: 0.5 });
    expect(await fromParts(opencode, listings[0])).toEqual(session);
    const [{ excerpt }] = await listings[0].parts();
    expect(Buffer.from(excerpt).toString()).not.toMatch(/UNRELATED|TOKEN/);
    const tables = await LiveDatabase.use(join(scratch({ db: excerpt }), 'db'), 'linux', (each) => each.tables());
    expect([...tables]).toEqual(['session', 'message', 'part']);
  });

  test('a write that is only in the log changes the stamp of its own family', async () => {
    const home = await homeWith(FAMILY);
    const write = writerOn(join(home, DATABASE), 'wal');
    await write('SELECT 1');
    const context = contextAt(home);
    const stamps = async () => (await opencode.find(context)).listings.map((listing) => listing.stamp());
    const before = await stamps();
    await write(`UPDATE part SET data = replace(data, 'Found', 'Found more')`);
    expect((await stamps()).map((stamp, index) => stamp === before[index])).toEqual([false, true]);
    expect(outline((await open(join(home, `${DATABASE}-wal`))).events)).toEqual(['Look', ['Found more']]);
  });

  test('orphans and cycles are listed, and damaged rows cost only themselves', async () => {
    const messages = [user(text('a'))];
    const home = await homeWith({
      a: { parentID: 'b', messages },
      b: { parentID: 'a', messages },
      c: { parentID: 'gone', messages },
    });
    await writerOn(
      join(home, DATABASE),
      'delete',
    )(`UPDATE message SET data = NULL; INSERT INTO part VALUES ('torn', 'c.99', 'c', 1, '{"type')`);
    const listings = await find(home);
    expect(listings.map(({ id }) => id)).toEqual(['c', 'a']);
    const session = await load(listings[0]);
    expect(outline(session.events)).toEqual(['a']);
    expect(session.warnings).toHaveLength(2);
  });

  test('a store that cannot be read says why', async () => {
    const skipped = async (home) => (await opencode.find(contextAt(home))).skipped;
    expect(await skipped(await homeWith({ a: { messages: [] } }, { session_message: [['a']] }))).toMatchObject([
      { failed: true, reason: expect.stringContaining('newer format') },
    ]);
    expect(await skipped(scratch({ [DATABASE]: 'x'.repeat(5000) }))).toMatchObject([{ failed: true }]);
  });
});

describe('places', () => {
  test.each([
    ['darwin', '/Users/a', {}, '/Users/a/.local/share/opencode/opencode.db'],
    ['win32', 'C:\\Users\\a', {}, 'C:\\Users\\a\\.local\\share\\opencode\\opencode.db'],
    ['linux', '/home/a', { XDG_DATA_HOME: '/data', OPENCODE_DB: 'mine.db' }, '/data/opencode/mine.db'],
    ['linux', '/home/a', { OPENCODE_DB: '/data/mine.db' }, '/data/mine.db'],
  ])('on %s in %s with %j', async (platform, home, env, path) => {
    expect((await opencode.find(contextAt(home, { platform, env }))).places).toMatchObject([{ path }]);
  });

  test('the database of another channel is found', async () => {
    expect(await find(scratch({ [`${FOLDER}/opencode-dev.db`]: RECORDED }))).toHaveLength(1);
  });

  test('other files are not claimed', async () => {
    const context = contextAt(scratch());
    for (const path of filesBelow(FIXTURES))
      if (!/opencode|kilo/.test(path)) expect(await opencode.open(path, context)).toBeNull();
  });
});

describe('the older files', () => {
  test('give the same session as the database, from any one of them', async () => {
    const expected = await load((await find(await homeWith(FAMILY)))[0]);
    const home = scratch(storageWith(FAMILY));
    const [listing] = await find(home);
    expect(await fromParts(opencode, listing)).toEqual(expected);
    const parts = await listing.parts();
    expect(parts).toHaveLength(10);
    for (const { path } of parts) expect(await open(path)).toEqual(expected);
  });

  test('give way to the database, and do without a session file', async () => {
    const files = Object.entries(storageWith(FAMILY)).filter(([path]) => !path.endsWith('ses_other.json'));
    const home = writeFiles(await homeWith({ ses_a: FAMILY.ses_a }), Object.fromEntries(files));
    const listings = await find(home);
    expect(listings).toMatchObject([{ id: 'ses_a', path: join(home, DATABASE) }, { title: 'UNRELATED' }]);
    expect(outline((await fromParts(opencode, listings[1])).events)).toEqual(['UNRELATED']);
  });

  test('one that is copied alone says what is missing', async () => {
    const copy = JSON.stringify(stored(FAMILY)[0].info);
    await expect(open(join(scratch({ 'a/b/copy': copy }), 'a/b/copy'))).rejects.toThrow('"storage" folder');
  });
});

const CONVERSATION = [
  user(text('Injected', { synthetic: true }), text('"Say \\"hi\\" now"'), {
    type: 'file',
    url: `data:image/png;base64,${PIXEL}`,
  }),
  { ...step(text('Hi')), error: { name: 'MessageAbortedError' } },
  user(text('The following tool was executed by the user', { synthetic: true })),
  step(tool('bash', { command: 'ls' }, {}, { output: 'a.ts' })),
  user({ type: 'compaction' }),
  { ...step(text('So far')), summary: true },
  user(text('Continue', { synthetic: true })),
  step(
    tool('bash', { command: 'sleep 999' }, { exit: null }),
    tool('write', { filePath: 'no', content: '' }, {}, { status: 'error', error: 'The user rejected permission' }),
    tool('read', {}, {}, { output: '<file>\n00007| a\n00008| \n\n(File has more lines)\n</file>' }),
    tool('question', { questions: [{ question: 'Which?' }] }, { answers: [['A', 'B']] }),
    tool('db_query', {}, {}, { status: 'running' }),
  ),
];

const EDITS = [
  {
    ...user(text('Edit')),
    summary: {
      diffs: [
        { file: 'a', patch: '@@ -1,2 +1,2 @@\n   keep\n-  one\n\\ No newline at end of file\n+  two\n' },
        { file: 'by-shell', status: 'added' },
      ],
    },
  },
  step(
    tool(
      'edit',
      { filePath: 'a', oldString: 'one', newString: 'two' },
      { diff: '@@ -1,2 +1,2 @@\n keep\n-one\n+two\n' },
    ),
    tool('edit', { filePath: 'b' }, { filediff: { before: 'x\n', after: 'y\n' } }),
    tool('write', { filePath: 'c', content: 'x\n' }, { exists: false }),
    tool('apply_patch', { patchText: '*** Begin Patch\n*** Update File: c\n@@\n-x\n+z\n*** End Patch' }),
  ),
];

describe('messages', () => {
  test('tell the user from the client, and give calls their real outcome', async () => {
    expect((await read(...CONVERSATION)).events).toMatchObject([
      { type: 'prompt', text: 'Say "hi" now', images: ['image1'] },
      { type: 'reply' },
      { kind: 'interrupt' },
      { type: 'command', text: 'ls', output: 'a.ts' },
      { type: 'compaction', summary: 'So far' },
      { outcome: 'failed' },
      { outcome: 'rejected' },
      { output: 'a\n', startLine: 7 },
      { questions: [{ answer: 'A, B' }] },
      { kind: 'mcp', outcome: 'unknown' },
    ]);
  });

  test('edits give net changes with their true indentation', async () => {
    const { changes, notes } = await read(...EDITS);
    expect(changes).toMatchObject([
      {
        path: '/srv/app/a',
        basis: 'net',
        hunks: [{ diff: expect.stringMatching(/^ {3}keep\n- {2}one\n\\.*\n\+ {2}two/) }],
      },
      { basis: 'net', hunks: [{ diff: '-x\n+y' }] },
      { status: 'created', hunks: [{ diff: '+z' }] },
    ]);
    expect(notes).toEqual([expect.stringContaining('1 file')]);
  });

  test('a step follows its own prompt, and undone turns are folded', async () => {
    const messages = [user(text('a')), user(text('b')), { ...step(text('A')), parentID: 'ses_a.99' }];
    const [listing] = await find(await homeWith({ ses_a: { messages, revert: { messageID: 'ses_a.98' } } }));
    expect(outline((await load(listing)).events)).toEqual(['a', 'A', ['b']]);
  });

  test('each step of a message counts once, and a fork repeats ids but not cost', async () => {
    const finish = { type: 'step-finish', tokens: { input: 5 }, cost: 1 };
    const messages = [user(text('a')), { ...step(finish, finish), tokens: { input: 5 }, cost: 2 }];
    const home = await homeWith({ a: { messages }, b: { messages, title: 'A (fork #1)', time: { created: 5000 } } });
    const [original, fork] = await Promise.all((await find(home)).map(load));
    expect(statsOf(original)).toMatchObject({ tokens: { input: 10 }, costUsd: 2 });
    expect(fork).toMatchObject({ usage: original.usage, reportedCostUsd: null });
    expect(original.events[0].copyKey).toBeTypeOf('number');
    expect(fork.events[0].copyKey).toBe(original.events[0].copyKey);
  });

  test('fields of any shape give a valid session', async () => {
    const counted = { ...step(), cost: 1, modelID: 'm', tokens: { input: 1, output: 1, cache: { read: 1 } } };
    const [{ info, messages }] = stored({ ses_a: { messages: [...CONVERSATION, ...EDITS, counted] } });
    await withAnyFields(messages, (changed) =>
      open(join(scratch({ export: JSON.stringify({ info, messages: changed }) }), 'export')),
    );
  });
});
