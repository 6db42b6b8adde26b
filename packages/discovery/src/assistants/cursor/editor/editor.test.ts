import { join } from 'node:path';
import { statsOf } from '@vibe-replay/model';
import { sessionSchema } from '@vibe-replay/model/schema';
import { LiveDatabase } from '@vibe-replay/platform';
import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { PIXEL, removeScratch, scratch, writeFiles } from '../../../testing.ts';
import { outline } from '../../testing.ts';
import { asked, chatRows, GLOBAL, listed, loaded, proto, said, toolBubble, USER, writeEditor } from '../testing.ts';
import { CHAT_QUERY } from './describe.ts';
import { BUBBLES_QUERY } from './read.ts';

afterAll(removeScratch);

const IN_APP = { workspaceIdentifier: { uri: { external: 'file:///srv/app' } } };

async function read(bubbles, { composer = {}, rows = {}, files = {} } = {}) {
  const home = scratch(files);
  await writeEditor(home, { ...chatRows('chat', bubbles, { ...IN_APP, ...composer }), ...rows });
  const session = await loaded(home, 'chat');
  expect(sessionSchema.safeParse(session).error).toBeUndefined();
  return session;
}

const callOf = async (bubble, options?) => (await read([asked('a'), bubble], options)).events[1];

describe('generations', () => {
  test('bubbles follow the list of headers, and leftover rows are left out', async () => {
    const late = { createdAt: '2026-01-01T00:00:09.000Z' };
    const rows = { 'bubbleId:chat:a-regenerated': said('left over') };
    const { events } = await read(
      [
        asked('a', late),
        said('', { thinking: { text: 'hm', signature: 'S' } }),
        said('b', { createdAt: '2026-01-01T00:00:01.000Z' }),
      ],
      { rows },
    );
    expect(outline(events)).toEqual(['a', 'hm', 'b']);
  });

  test('an inline conversation keeps its calls in its capabilities, and its text in a Lexical tree', async () => {
    const richText = JSON.stringify({
      root: { children: [{ children: [{ text: 'one' }] }, { children: [{ text: 'two' }] }] },
    });
    const bubbleDataMap = JSON.stringify({
      x: toolBubble('run_terminal_cmd', { command: 'ls' }, { output: 'a.js' }).toolFormerData,
    });
    const conversation = [asked('', { richText }), { type: 2, bubbleId: 'x' }];
    const { events } = await read([], {
      composer: { conversation, capabilities: [{ type: 15, data: { bubbleDataMap } }] },
    });
    expect(events).toMatchObject([
      { text: 'one\ntwo' },
      { kind: 'shell', command: 'ls', output: 'a.js', outcome: 'ok' },
    ]);
  });

  test("a workspace's old composers and chat tabs are sessions, but drafts and bare prompts are not", async () => {
    const home = scratch({ [`${USER}/workspaceStorage/w1/workspace.json`]: '{"folder":"file:///srv/old"}' });
    const tabs = [
      {
        tabId: 'tab',
        chatTitle: 'Old tab',
        lastSendTime: 1.7e12,
        bubbles: [
          { type: 'user', text: 'q' },
          { type: 'ai', rawText: 'r', modelType: 'gpt-4' },
        ],
      },
      { tabId: 'draft', bubbles: [{ type: 'user' }] },
    ];
    const allComposers = [{ composerId: 'old', createdAt: 1.73e12, conversation: [asked('2024'), said('yes')] }];
    const items = {
      'workbench.panel.aichat.view.aichat.chatdata': { tabs },
      'composer.composerData': { allComposers },
    };
    await writeEditor(home, {}, { items, path: `${USER}/workspaceStorage/w1/state.vscdb` });
    await writeEditor(
      home,
      {},
      { items: { 'aiService.prompts': [{ text: 'p' }] }, path: `${USER}/workspaceStorage/w2/state.vscdb` },
    );
    expect(await listed(home)).toMatchObject([
      { id: 'old', title: '2024', project: '/srv/old' },
      { id: 'tab', title: 'Old tab' },
    ]);
    const tab = await loaded(home, 'tab');
    expect([outline(tab.events), tab.models]).toEqual([['q', 'r'], ['gpt-4']]);
  });

  test('a chat that lost its headers is recovered by time and marked; an empty or deleted one is not listed', async () => {
    const home = scratch();
    await writeEditor(home, {
      'composerData:lost': { status: 'aborted', fullConversationHeadersOnly: [] },
      'bubbleId:lost:a': said('second', { createdAt: '2026-01-01T00:00:02.000Z' }),
      'bubbleId:lost:b': asked('first', { createdAt: '2026-01-01T00:00:01.000Z' }),
      'bubbleId:rowless:a': asked('alone'),
      'composerData:empty': { text: 'an unsent draft', fullConversationHeadersOnly: [] },
      'composerData:deleted': null,
      'bubbleId:deleted:a': asked('deleted'),
    });
    expect((await listed(home)).map(({ title }) => title)).toEqual(['first', 'alone']);
    const { events, warnings } = await loaded(home, 'lost');
    expect([outline(events), warnings]).toEqual([['first', 'second'], [expect.stringContaining('recovered')]]);
  });

  test('a NULL, broken or missing row leaves a marked gap, and a blob reads like text', async () => {
    const rows = {
      'bubbleId:chat:b2': null,
      'bubbleId:chat:b3': '{"type":',
      'bubbleId:chat:b4': Buffer.from(JSON.stringify(said('blob'))),
    };
    const { events, warnings } = await read([asked('a'), said(''), said(''), said('')], { rows });
    expect(events.map(({ kind, text }) => kind ?? text)).toEqual(['a', 'gap', 'gap', 'blob']);
    expect(warnings).toEqual([expect.stringContaining('Message 2'), expect.stringContaining('not valid JSON')]);
  });

  test('sub-agents nest under their call, stored apart or embedded, and are not listed', async () => {
    const home = scratch();
    const embedded = JSON.stringify({ conversation: [asked('brief'), said('inner')] });
    await writeEditor(home, {
      ...chatRows(
        'parent',
        [
          toolBubble('task_v2', { prompt: 'brief' }, { agentId: 'child' }),
          toolBubble(
            'task_v2',
            { prompt: 'brief' },
            {},
            { toolCallId: 'call\nfc', additionalData: { composerData: embedded } },
          ),
        ],
        { subagentComposerIds: ['child'] },
      ),
      ...chatRows('child', [asked('brief'), said('report')]),
    });
    expect((await listed(home)).map(({ id }) => id)).toEqual(['parent']);
    const { events } = await loaded(home);
    expect([outline(events), events[0].output]).toEqual([[['report'], ['inner']], 'report']);
  });

  test('a missing time is taken from a neighbour and marked, never from the process clock', async () => {
    const timingInfo = { clientStartTime: 43416880.6, clientRpcSendTime: Date.UTC(2025, 6, 1) };
    const { events } = await read([asked('a'), said('b', { timingInfo }), said('c')]);
    expect(events.map(({ time, timeInferred }) => [time, timeInferred])).toEqual(
      [true, undefined, true].map((mark) => ['2025-07-01T00:00:00.000Z', mark]),
    );
  });

  test('zero tokens are not recorded, Auto is no model, and recorded tokens are a lower bound', async () => {
    const auto = await read([
      asked('a', { modelInfo: { modelName: 'default' } }),
      said('b', { tokenCount: { inputTokens: 0, outputTokens: 0 } }),
    ]);
    expect(statsOf(auto)).toMatchObject({ tokens: null, models: [] });
    expect(auto.notes.join(' ')).toMatch(/state.vscdb.*did not record times, the model or token usage/);
    const counted = await read([
      asked('a', { modelInfo: { modelName: 'gpt-5' } }),
      said('b', { tokenCount: { inputTokens: 9, outputTokens: 4 } }),
    ]);
    expect(statsOf(counted)).toMatchObject({ tokens: { input: 9, output: 4 }, models: ['gpt-5'], lowerBound: true });
  });

  test("images come only from the editor's own folder", async () => {
    const selectedImages = [{ path: 'C:\\Old\\User\\workspaceStorage\\w1\\images\\a.png' }, { path: '/etc/hostname' }];
    const files = { [`${USER}/workspaceStorage/w1/images/a.png`]: Buffer.from(PIXEL, 'base64') };
    expect((await read([asked('', { context: { selectedImages } })], { files })).images).toMatchObject([
      { data: PIXEL },
    ]);
  });

  test('tokens, keys and account ids never enter the model', async () => {
    const params = { query: 'q', repositoryInfo: { repoOwner: 'ACCOUNT-ID' } };
    const session = await read([
      asked('a'),
      toolBubble('codebase_search', params, {}),
      toolBubble('new_tool', params, { nested: params }),
    ]);
    expect(JSON.stringify(session)).not.toMatch(/LOGIN-TOKEN|ENCRYPTION-KEY|ACCOUNT-ID/);
  });

  test('rows are found through the index, never by a scan', async () => {
    const path = await writeEditor(scratch(), chatRows('chat', [asked('a')]));
    const plans = await LiveDatabase.use(path, 'linux', (database) =>
      database.read((query) => [CHAT_QUERY, BUBBLES_QUERY].map((sql) => query(`EXPLAIN QUERY PLAN ${sql}`)[0][3])),
    );
    expect(plans).toEqual(Array(2).fill(expect.stringMatching(/^SEARCH cursorDiskKV USING INDEX/)));
  });

  test('fields of any shape give a valid session', async () => {
    const names = [
      'run_terminal_cmd',
      'read_file',
      'edit_file_v2',
      'grep',
      'web_search',
      'todo_write',
      'ask_question',
      'task_v2',
      'mcp-a-b',
    ];
    const keys = [
      'path',
      'offset',
      'todos',
      'questions',
      'success',
      'diff',
      'files',
      'exitCode',
      'references',
      'result',
      'tools',
      'precomputedDiff',
      'text',
      'thinking',
    ];
    const junk = fc.dictionary(fc.constantFrom(...keys), fc.jsonValue({ maxDepth: 2 }));
    const bubbles = fc.sample(fc.tuple(fc.constantFrom(...names), junk, junk, junk), { seed: 6, numRuns: 400 });
    const { events } = await read(
      bubbles.map(([name, params, result, more]) => toolBubble(name, params, result, { additionalData: more }, more)),
    );
    expect(events.filter(({ type }) => type === 'tool')).toHaveLength(400);
  });
});

describe('calls', () => {
  test.each([
    [
      toolBubble('run_terminal_command_v2', { command: 'x' }, { output: 'no', exitCode: 2 }),
      { outcome: 'failed', exitCode: 2 },
    ],
    [toolBubble('run_terminal_cmd', { command: 'x' }, { rejected: true }), { outcome: 'rejected' }],
    [toolBubble('grep', {}, undefined, { status: 'cancelled' }), { outcome: 'rejected' }],
    [toolBubble('grep', {}, undefined, { status: 'loading' }), { outcome: 'unknown', output: null }],
    [
      toolBubble('edit_file', {}, undefined, {
        additionalData: { status: 'error' },
        error: '{"clientVisibleErrorMessage":"Why"}',
      }),
      { outcome: 'failed', output: 'Why' },
    ],
    [
      toolBubble('read_file', { targetFile: 'a.js', offset: 5 }, { contents: 'x' }),
      { path: '/srv/app/a.js', startLine: 5, output: 'x' },
    ],
    [
      toolBubble(
        'grep',
        { pattern: 'x' },
        {
          success: {
            workspaceResults: {
              '/srv/app': {
                content: {
                  matches: [
                    {
                      file: 'a.js',
                      matches: [
                        { lineNumber: 1, isContextLine: true },
                        { lineNumber: 2, content: 'x' },
                      ],
                    },
                  ],
                },
              },
            },
          },
        },
      ),
      { output: 'a.js-1-\na.js:2:x', hits: 1 },
    ],
    [
      toolBubble('ripgrep_raw_search', {}, undefined, { additionalData: { isPruned: true, totalMatches: 7 } }),
      { hits: 7, outputNote: expect.any(String) },
    ],
    [
      toolBubble(
        'mcp-db-query',
        { tools: [{ parameters: '{"sql":"s"}' }] },
        { result: '{"content":[{"type":"text","text":"rows"}]}' },
      ),
      { kind: 'mcp', input: { sql: 's' }, output: 'rows' },
    ],
    [
      toolBubble('new\u0007tool\nmore', {}, { a: 1 }, { rawArgs: '{broken' }),
      { kind: 'other', name: 'newtool', input: { input: '{broken' }, output: '{\n  "a": 1\n}' },
    ],
  ])('call %# has its result and outcome', async (bubble, expected) => {
    expect(await callOf(bubble)).toMatchObject(expected);
  });

  test('an object with a status and no name is not a call', async () => {
    expect(
      (await read([asked('a'), said('b', { toolFormerData: { additionalData: { status: 'error' } } })])).events,
    ).toHaveLength(2);
  });

  test('output that is only in toolCallBinary is recovered, and broken bytes do no harm', async () => {
    const binary = (message) => ({ toolCallBinary: proto(message).toString('base64') });
    const failure = binary({ 1: { 1: { 1: 'make' }, 2: { 2: { 3: 2, 5: 'out', 6: 'err', 7: 1500 } } } });
    expect(await callOf(toolBubble('run_terminal_command_v2', {}, undefined, failure))).toMatchObject({
      command: 'make',
      outcome: 'failed',
      exitCode: 2,
      output: 'out\nerr',
      durationMs: 1500,
    });
    const grep = binary({
      5: { 2: { 1: { 4: { 1: '/srv/app', 2: { 3: { 1: { 1: 'a.js', 2: { 1: 3, 2: 'hit' } } } } } } } },
    });
    expect(await callOf(toolBubble('ripgrep_raw_search', {}, undefined, grep))).toMatchObject({
      output: 'a.js:3:hit',
      hits: 1,
    });
    expect(await callOf(toolBubble('grep', {}, undefined, { toolCallBinary: 'Cv//' }))).toMatchObject({
      outcome: 'ok',
      output: null,
    });
  });

  test('a merge changes only the to-dos that it names', async () => {
    const write = (todos, merge) => toolBubble('todo_write', { todos, merge }, {});
    const { events } = await read([
      write(
        [
          { id: '1', content: 'a' },
          { id: '2', content: 'b' },
        ],
        false,
      ),
      write([{ id: '1', status: 'completed' }], true),
    ]);
    expect(events[1].todos).toEqual([
      { text: 'a', status: 'done' },
      { text: 'b', status: 'pending' },
    ]);
  });
});

describe('edits', () => {
  const path = { relativeWorkspacePath: '/srv/app/a.txt' };
  const uri = 'file:///srv/app/a.txt';
  const original = { originalFileStates: { [uri]: { content: 'one\ntwo\n' } } };
  const toThree = [{ original: { startLineNumber: 2, endLineNumberExclusive: 3 }, modified: ['three'] }];
  const at = (second) => ({ createdAt: new Date(Date.UTC(2026, 0, 1, 0, 0, second)).toISOString() });
  const sketch = toolBubble('edit_file', path, {}, { rawArgs: '{"code_edit":"// ... existing code ..."}' }, at(10));
  const history = (...seconds) => ({
    [`${USER}/History/h/entries.json`]: JSON.stringify({
      resource: uri,
      entries: seconds.map((second, id) => ({ id, timestamp: Date.parse(at(second).createdAt) })),
    }),
    [`${USER}/History/h/0`]: 'one\ntwo\n',
    [`${USER}/History/h/1`]: 'one\nthree\n',
  });
  const between = (bubble, options?) =>
    read(
      [
        asked('a', { ...at(5), checkpointId: 'c1', requestId: 'r1' }),
        bubble,
        said('b', at(20)),
        asked('c', { checkpointId: 'c2' }),
      ],
      options,
    );

  test.each([
    [
      'content ids',
      toolBubble('edit_file_v2', path, { beforeContentId: 'composer.content.1', afterContentId: 'composer.content.2' }),
      { rows: { 'composer.content.1': 'one\ntwo\n', 'composer.content.2': 'one\nthree\n' } },
    ],
    [
      'the binary call',
      toolBubble('edit_file_v2', path, undefined, {
        toolCallBinary: proto({ 12: { 2: { 1: { 6: 'one\ntwo\n', 7: 'one\nthree\n' } } } }).toString('base64'),
      }),
      {},
    ],
    [
      'a binary diff',
      toolBubble('edit_file_v2', path, undefined, {
        toolCallBinary: proto({
          12: { 2: { 1: { 5: '--- a\n+++ b\n@@ -1,2 +1,2 @@\n one\n-two\n+three\n' } } },
        }).toString('base64'),
      }),
      {},
    ],
    [
      'whole contents',
      toolBubble('search_replace', path, { contentsBeforeEdit: 'one\ntwo\n', contentsAfterEdit: 'one\nthree\n' }),
      {},
    ],
    [
      'a precomputed diff',
      toolBubble(
        'edit_file_v2',
        path,
        {},
        {
          additionalData: {
            precomputedDiff: {
              lines: [
                { type: 'unchanged', content: 'one', originalLineNumber: 1, modifiedLineNumber: 1 },
                { type: 'removed', content: 'two', originalLineNumber: 2 },
                { type: 'added', content: 'three', modifiedLineNumber: 2 },
              ],
            },
          },
        },
      ),
      {},
    ],
    [
      'chunks',
      toolBubble('edit_file', path, {
        diff: { chunks: [{ diffString: '  one\n- two\n+ three', oldStart: 1, newStart: 1 }] },
      }),
      {},
    ],
    [
      'a replacement',
      toolBubble('search_replace', { file_path: 'a.txt', old_string: 'one\ntwo', new_string: 'one\nthree' }, {}),
      {},
    ],
    [
      'a patch',
      toolBubble(
        'apply_patch',
        {},
        {},
        { rawArgs: '*** Begin Patch\n*** Update File: a.txt\n@@\n one\n-two\n+three\n*** End Patch' },
      ),
      {},
    ],
    [
      'line edits against the original',
      sketch,
      {
        composer: { ...original, codeBlockData: { [uri]: { x: { bubbleId: 'b2', diffId: 'd' } } } },
        rows: { 'codeBlockDiff:chat:d': { originalModelDiffWrtV0: [], newModelDiffWrtV0: toThree } },
      },
    ],
    [
      'checkpoints',
      sketch,
      {
        composer: original,
        rows: {
          'checkpointId:chat:c1': { files: [] },
          'checkpointId:chat:c2': { files: [{ uri: { path: '/srv/app/a.txt' }, originalModelDiffWrtV0: toThree }] },
        },
      },
    ],
    ['local history', sketch, { files: history(1, 15) }],
  ])('a diff is made from %s', async (_, bubble, options) => {
    const { events, changes } = await between(bubble, options);
    expect(events[1].edits).toMatchObject([
      { path: '/srv/app/a.txt', action: 'modify', hunks: [{ diff: ' one\n-two\n+three' }] },
    ]);
    expect(changes).toMatchObject([{ added: 1, removed: 1 }]);
  });

  test('a checkpoint on disk gives the added lines, and says that it has no more', async () => {
    const folder = `${USER}/globalStorage/anysphere.cursor-commits/checkpoints/x`;
    const files = {
      [`${folder}/metadata.json`]: '{"agentRequestId":"r1"}',
      [`${folder}/diffs/d`]: '{"fsPath":"/srv/app/a.txt","diffChanges":[{"addedLines":["three"]}]}',
    };
    expect((await between(sketch, { files })).events[1]).toMatchObject({
      edits: [{ hunks: [{ diff: '+three' }] }],
      outputNote: expect.stringContaining('only the added'),
    });
  });

  test.each([[[1, 12, 15]], [[-86_400, 15]]])(
    'from saves at %j s, ambiguous or stale, no diff is guessed',
    async (seconds) => {
      expect((await between(sketch, { files: history(...seconds) })).events[1]).toMatchObject({
        edits: [{ hunks: [] }],
        outputNote: expect.stringContaining('did not record'),
      });
    },
  );

  test('a precomputed diff without context keeps distant changes apart', async () => {
    const lines = [
      { type: 'removed', content: '', originalLineNumber: 1 },
      { type: 'added', content: 'x', modifiedLineNumber: 90 },
    ];
    expect(
      (await callOf(toolBubble('edit_file_v2', path, {}, { additionalData: { precomputedDiff: { lines } } }))).edits,
    ).toMatchObject([
      {
        action: 'modify',
        hunks: [
          { oldStart: 1, diff: '-' },
          { oldStart: 91, newStart: 90, diff: '+x' },
        ],
      },
    ]);
  });

  test('a new file has no phantom removed line', async () => {
    const lines = [
      { type: 'removed', content: '', originalLineNumber: 1 },
      { type: 'added', content: 'x', modifiedLineNumber: 1 },
    ];
    expect(
      (await callOf(toolBubble('edit_file_v2', path, {}, { additionalData: { precomputedDiff: { lines } } }))).edits,
    ).toMatchObject([{ action: 'create', hunks: [{ diff: '+x' }] }]);
  });
});

describe('projects', () => {
  const placeOf = async (home) => (await listed(home)).map(({ project, remote }) => [project, remote]);
  const sshAsHex = Buffer.from('{"hostName":"box"}').toString('hex');

  test.each([
    ['file:///srv/My%20App', '/srv/My App', null],
    ['file:///c%3A/w/app', 'c:\\w\\app', null],
    ['file://server/share/app', '\\\\server\\share\\app', null],
    ['vscode-remote://ssh-remote%2Bbox/dir/My%20App', '/dir/My App', 'ssh box'],
    [`vscode-remote://ssh-remote%2B${sshAsHex}/dir`, '/dir', 'ssh box'],
    ['vscode-remote://wsl%2BUbuntu/home/a/app', '/home/a/app', 'wsl Ubuntu'],
    ['file://wsl.localhost/Ubuntu/home/a/app', '/home/a/app', 'wsl Ubuntu'],
    [undefined, null, null],
  ])('the workspace %s is the project %s', async (folder, project, remote) => {
    const home = scratch({ [`${USER}/workspaceStorage/w1/workspace.json`]: JSON.stringify({ folder }) });
    await writeEditor(home, chatRows('chat', [asked('a')]), { headers: [['chat', 'w1', 0, '{}']] });
    expect(await placeOf(home)).toEqual([[project, remote]]);
  });

  test('each index places the chats that it knows, and a chat in none is still listed', async () => {
    const home = scratch({ [`${USER}/workspaceStorage/w1/workspace.json`]: '{"folder":"file:///srv/three"}' });
    const rows = (id, more = {}, bubbles = []) => chatRows(id, [asked(id), ...bubbles], more);
    const chunk = { attachedFileCodeChunksMetadataOnly: [{ relativeWorkspacePath: 'src/a.js' }] };
    await writeEditor(
      home,
      {
        ...rows('e'),
        ...rows('d', { conversationState: `~${proto({ 9: 'file:///srv/two' }).toString('base64')}` }),
        ...rows('c'),
        ...rows('b', {}, [toolBubble('read_file', { targetFile: '/srv/four/src/a.js' }, {}, {}, chunk)]),
        ...rows('a'),
        ...rows('sub'),
      },
      {
        items: {
          'composer.composerHeaders': {
            allComposers: [{ composerId: 'e', workspaceIdentifier: { uri: { fsPath: '/srv/one' } } }],
          },
        },
        headers: [['sub', 'w1', 1, '{}']],
      },
    );
    await writeEditor(
      home,
      {},
      {
        items: { 'composer.composerData': { selectedComposerIds: ['c'] } },
        path: `${USER}/workspaceStorage/w1/state.vscdb`,
      },
    );
    expect((await placeOf(home)).map(([project]) => project)).toEqual([
      '/srv/one',
      '/srv/two',
      '/srv/three',
      '/srv/four',
      null,
    ]);
  });

  test('of a multi-root workspace, the project is the folder that the chat worked in', async () => {
    const home = scratch({
      'code/all.code-workspace': '{\n// two roots\n"folders": [{"path": "web"}, {"path": "../api"},]}',
    });
    writeFiles(home, {
      [`${USER}/workspaceStorage/w1/workspace.json`]: JSON.stringify({
        workspace: `file://${home}/code/all.code-workspace`,
      }),
    });
    const bubbles = [asked('a'), toolBubble('read_file', { targetFile: join(home, 'api/a.js') }, {})];
    await writeEditor(home, chatRows('chat', bubbles, { workspaceIdentifier: { id: 'w1' } }), { path: GLOBAL });
    expect(await placeOf(home)).toEqual([[join(home, 'api'), null]]);
  });
});
