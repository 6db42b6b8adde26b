import { join } from 'node:path';
import { sessionSchema } from '@vibe-replay/model/schema';
import { afterAll, describe, expect, test } from 'vitest';
import { PIXEL, removeScratch, scratch, writeFiles } from '../../../testing.ts';
import { outline } from '../../testing.ts';
import { slugOf } from '../places.ts';
import { listed, loaded, proto, writeStore } from '../testing.ts';
import { parseTimestamp } from '../user-text.ts';

afterAll(removeScratch);

const query = (text, before = '') => `${before}<user_query>\n${text}\n</user_query>`;

describe("the CLI's store", () => {
  const user = (text) => ({ role: 'user', content: [{ type: 'text', text: query(text) }] });
  const reply = (text) => ({ role: 'assistant', id: '1', content: [{ type: 'text', text }] });
  const call = (toolCallId, toolName, args, result) => [
    { role: 'assistant', content: [{ type: 'tool-call', toolCallId, toolName, args }] },
    { role: 'tool', content: [{ type: 'tool-result', toolCallId, toolName, result }] },
  ];
  const opening = [
    { role: 'system', content: 'SYSTEM' },
    { role: 'user', content: '<user_info>\nWorkspace Path: /srv/app\n</user_info>\n<rules>x</rules>' },
  ];

  async function read(build, meta?) {
    const home = scratch();
    await writeStore(home, 'chat', '/srv/app', build, meta);
    const session = await loaded(home);
    expect(sessionSchema.safeParse(session).error).toBeUndefined();
    return { ...session, listing: (await listed(home))[0] };
  }

  test('follows the root, hides injected context, and reads results from their text', async () => {
    const picture = {
      type: 'image',
      image: { __type: 'Uint8Array', hex: Buffer.from(PIXEL, 'base64').toString('hex') },
    };
    const thought = {
      role: 'assistant',
      content: [{ type: 'reasoning', text: 'hm', providerOptions: { cursor: { modelName: 'gpt-5' } } }],
    };
    const messages = [
      ...opening,
      { role: 'user', content: [...user('fix it').content, picture] },
      thought,
      ...call('call_1\nfc_1', 'Shell', { command: 'make' }, 'Exit code: 2\nno rule'),
      ...call('2', 'Read', { path: 'a.js' }, '     1→one\n     2→two'),
      reply('done'),
    ];
    const session = await read((put) => ({ 1: messages.map(put) }));
    expect(session.listing).toMatchObject({ id: 'chat', title: 'fix it', project: '/srv/app' });
    expect(session.events).toMatchObject([
      { text: 'fix it', images: ['image1'] },
      { type: 'thinking' },
      { command: 'make', outcome: 'failed', exitCode: 2 },
      { path: '/srv/app/a.js', output: 'one\ntwo', outcome: 'ok' },
      { text: 'done' },
    ]);
    expect(session.models).toEqual(['gpt-5']);
    expect(JSON.stringify(session)).not.toMatch(/SYSTEM|ENCRYPTION-KEY/);
  });

  test('archives come before the summary, with nothing twice and no real repeat lost', async () => {
    const summary = { role: 'user', content: 'So far', providerOptions: { cursor: { isSummary: true } } };
    const { events } = await read((put) => ({
      13: put(
        proto({ 1: [...opening, user('yes'), reply('one'), user('go'), reply('two')].map(put), 4: put(summary) }),
      ),
      1: [...opening, summary, reply('two'), user('yes'), reply('three')].map(put),
    }));
    expect(outline(events)).toEqual(['yes', 'one', 'go', 'two', 'compaction', 'yes', 'three']);
  });

  test('an archive need not open as the root does', async () => {
    const summary = { role: 'user', content: 'So far', providerOptions: { cursor: { isSummary: true } } };
    const tail = [user('go'), reply('two')];
    const { events } = await read((put) => ({
      13: put(proto({ 1: [user('yes'), reply('one'), ...tail].map(put), 4: put(summary) })),
      1: [...opening, summary, ...tail, user('more')].map(put),
    }));
    expect(outline(events)).toEqual(['yes', 'one', 'go', 'two', 'compaction', 'more']);
  });

  test('context in any tags is hidden, a notification is no prompt, and output cannot overrule a recorded success', async () => {
    const [asking, answer] = call('1', 'Shell', { command: 'cat log' }, 'Rejected: x\nFinished with exit code 1.');
    const success = {
      ...answer,
      providerOptions: { cursor: { highLevelToolCallResult: { output: { success: {} }, isError: false } } },
    };
    const injected = [
      '<rules>a</rules><mcp_instructions>b</mcp_instructions>',
      '<timestamp>t</timestamp>\n<system_notification>n</system_notification>',
    ];
    const { events } = await read((put) => ({
      1: [...injected.map((content) => ({ role: 'user', content })), asking, success].map(put),
    }));
    expect(events).toMatchObject([{ type: 'notice' }, { outcome: 'ok', exitCode: null }]);
  });

  const time = Date.UTC(2026, 5, 1);
  const editStep = {
    2: {
      12: { 1: { 1: '/srv/app/a.txt' }, 2: { 1: { 6: 'one\ntwo\n', 7: 'one\n2\n' } } },
      57: 'c',
      59: time + 1000,
      60: time + 1250,
    },
  };
  const turn = (put) => ({
    1: put(proto({ 1: 'edit', 25: time })),
    2: [editStep, { 1: { 1: 'done' } }].map((step) => put(proto(step))),
  });

  test('turns add times and whole-file edits', async () => {
    const messages = [
      user('edit'),
      ...call('c', 'StrReplace', { path: '/srv/app/a.txt', old_string: 'two', new_string: '2' }, 'ok'),
    ];
    const { events, changes } = await read((put) => ({ 1: messages.map(put), 8: put(proto({ 1: turn(put) })) }));
    expect(events).toMatchObject([
      { time: '2026-06-01T00:00:00.000Z' },
      {
        time: '2026-06-01T00:00:01.000Z',
        durationMs: 250,
        edits: [{ hunks: [{ oldStart: 1, diff: ' one\n-two\n+2' }] }],
      },
    ]);
    expect(changes).toMatchObject([{ basis: 'net' }]);
  });

  test('where the messages are not JSON, the turns stand in, in their older form too', async () => {
    const { events } = await read((put) => ({ 1: put(Buffer.from([1, 2, 3])), 2: put(proto(turn(put))) }));
    expect(outline(events)).toEqual(['edit', 'Edit', 'done']);
  });

  test('a missing blob leaves a marked gap', async () => {
    const { events, warnings } = await read((put) => ({ 1: [put(user('a')), Buffer.alloc(32), put(reply('b'))] }));
    expect([events.map(({ kind, text }) => kind ?? text), warnings]).toEqual([
      ['a', 'gap', 'b'],
      ['Message 2 is missing from the store.'],
    ]);
  });
});

describe('transcripts', () => {
  const line = (role, ...content) => ({
    role,
    message: { content: content.map((each) => (typeof each === 'string' ? { type: 'text', text: each } : each)) },
  });
  const use = (name, input) => ({ type: 'tool_use', name, input });
  const FOLDER = '.cursor/projects/srv-my-app';
  const read = (name, content, files = {}) =>
    loaded(scratch({ [`${FOLDER}/agent-transcripts/${name}`]: content, ...files }));

  test.each(['t.jsonl', 't/t.jsonl'])('%s keeps every reply, without wrappers or marks', async (name) => {
    const context =
      '<timestamp>Monday, Aug 24, 2026, 3:01 PM (UTC-5)</timestamp>\n[Image]\n<image_files>\n1. /old/assets/a.png\n</image_files>\n';
    const lines = [
      line('user', query('keep <rules>this</rules>', context)),
      line('assistant', 'one\n\n[REDACTED]', use('Write', { path: '/srv/my_app/a.txt', contents: 'x\n' })),
      line(
        'assistant',
        '[REDACTED]',
        use('ApplyPatch', '*** Begin Patch\n*** Add File: b.txt\n+y\n*** Delete File: c.txt\n*** End Patch'),
      ),
      line('user', '<user_query>Briefly inform the user about the task result</user_query>'),
      line('assistant', 'one'),
      { type: 'turn_ended', status: 'error', error: 'Rate limited' },
    ];
    const session = await read(name, lines.map((each) => JSON.stringify(each)).join('\n'), {
      [`${FOLDER}/assets/a.png`]: Buffer.from(PIXEL, 'base64'),
    });
    expect(outline(session.events)).toEqual([
      'keep <rules>this</rules>',
      'one',
      'Write',
      'ApplyPatch',
      'Added by Cursor',
      'one',
      'Rate limited',
    ]);
    expect(session).toMatchObject({
      id: 't',
      project: '/srv/my_app',
      startedAt: '2026-08-24T20:01:00.000Z',
      images: [{ data: PIXEL }],
    });
    expect(session.events[2]).toMatchObject({ outcome: 'unknown', output: null });
    expect(session.changes.map(({ path, status }) => `${status} ${path}`)).toEqual([
      'written /srv/my_app/a.txt',
      'created /srv/my_app/b.txt',
      'deleted /srv/my_app/c.txt',
    ]);
  });

  test('a sub-agent is matched to its call by its brief', async () => {
    const child = [line('user', query('look')), line('assistant', 'found')];
    const { events } = await read('t/t.jsonl', [line('assistant', use('Task', { prompt: 'look' }))], {
      [`${FOLDER}/agent-transcripts/t/subagents/c.jsonl`]: child,
    });
    expect([outline(events), events[0].output]).toEqual([[['found']], 'found']);
  });

  test('a damaged line is named', async () => {
    expect(
      (await read('t.jsonl', [line('user', query('a')), '{"role":"assis', line('assistant', 'b')])).warnings,
    ).toEqual([expect.stringContaining('Line 2 of t.jsonl')]);
  });

  const yaml = 'permissions:\n  contents: read\n  pages: write\n\nuser:\n  name: x\n';
  const text = `user:\n${query('quote:\n\nassistant:\nhi')}\n\nassistant:\n[Thinking] First.\n\nThen more.\nWriting it.\n[Tool call] Write\n  path: /srv/a.yml\n  contents: ${yaml}\n[Tool call] Read\n  path: /srv/b\n  limit: 5\n\n[Tool result] Write\n\n[Tool result] Read\n\nassistant:\nDone.\n`;

  test.each([text, `\ufeff${text.replaceAll('\n', '\r\n')}`])(
    'the text form %# is not misled by what files and prompts hold',
    async (content) => {
      const { events } = await read('t.txt', content);
      expect(outline(events)).toEqual([
        'quote:\n\nassistant:\nhi',
        'First.\n\nThen more.',
        'Writing it.',
        'Write',
        'Read',
        'Done.',
      ]);
      expect([events[3].input, events[4].input]).toEqual([
        { path: '/srv/a.yml', contents: yaml },
        { path: '/srv/b', limit: 5 },
      ]);
    },
  );

  test('the older text form has think tags and the tool names of the editor', async () => {
    const older = `user:\n${query('a')}\n\nassistant:\n<think>hm\n\nyes</think>\nOK\n[Tool call] search_replace\n  file_path: /srv/a\n  old_string: x\n  new_string: y\n\n[Tool result] search_replace\n`;
    expect((await read('t.txt', older)).events).toMatchObject([
      {},
      { type: 'thinking', text: 'hm\n\nyes' },
      { type: 'reply', text: 'OK' },
      { edits: [{ hunks: [{ diff: '-x\n+y' }] }] },
    ]);
  });

  test('a project is never made up from the dashes of its folder, and one found on disk is called a guess', async () => {
    const home = scratch({ 'my.code/a_b/.keep': '' });
    const talk = [line('user', query('a'))];
    writeFiles(home, {
      [`${FOLDER}/agent-transcripts/c.jsonl`]: talk,
      '.cursor/projects/x/agent-transcripts/b.jsonl': talk,
      '.cursor/projects/x/.workspace-trusted': '{"workspacePath":"/srv/trusted"}',
      [`.cursor/projects/${slugOf(join(home, 'my.code/a_b'))}/agent-transcripts/a.jsonl`]: talk,
    });
    const projects = Object.fromEntries((await listed(home)).map(({ id, project }) => [id, project]));
    expect(projects).toEqual({ a: join(home, 'my.code/a_b'), b: '/srv/trusted', c: null });
    expect((await loaded(home, 'a')).notes).toContain('The project was not recorded, and is a guess.');
  });

  test('a timestamp keeps its offset', () => {
    expect(parseTimestamp('Monday, Aug 24, 2026, 12:15 AM (UTC+5:30)')).toBe('2026-08-23T18:45:00.000Z');
  });
});
