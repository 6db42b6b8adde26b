import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { commitsOf, statsOf } from '@vibe-replay/model';
import { afterAll, describe, expect, test } from 'vitest';
import { addShellActions } from '../../shell/session.ts';
import { FIXTURES, PIXEL, removeScratch, scratch } from '../../testing.ts';
import { callsOf, checked, jsonLinesIn, outline, withAnyFields } from '../testing.ts';
import { readSession } from './read.ts';
import { CHATS, group, JSON_CHAT, LOG_CHAT, request, shown, turn, uri } from './testing.ts';

afterAll(removeScratch);

const readFile = (name, content) => readSession(join(scratch({ [name]: content }), name));
const read = (...requests) => readFile('chat.json', JSON.stringify({ responderUsername: 'Copilot', requests }));
const readLog = (...lines) => readFile('chat.jsonl', [{ kind: 0, v: { requests: [] } }, ...lines]);
const diffsOf = (call) => call.edits.flatMap(({ hunks }) => hunks.map(({ diff }) => diff));
const DONE = 'The following files were successfully edited:';

describe('the forms of a chat', () => {
  test('a log is folded, and gives calls, a sub-agent, tokens and a net change', () => {
    const session = readSession(join(CHATS, LOG_CHAT));
    expect(session).toMatchObject({ title: 'Round tide heights', project: '/home/dev/tide-tables', warnings: [] });
    expect(outline(session.events).slice(1, 8)).toEqual([
      'Read the conversion first.',
      'I will look at `height.js` first.',
      'read_file',
      'run_in_terminal',
      'replace_string_in_file',
      'run_in_terminal',
      'Heights are now rounded to centimetres, and the tests pass.',
    ]);
    expect(statsOf(session)).toMatchObject({
      prompts: 2,
      toolCalls: 6,
      toolErrors: 1,
      lowerBound: true,
      tokens: { input: 17300, output: 200 },
      elapsedMs: 106_000,
    });
    expect(session.events[9]).toMatchObject({
      task: 'Find the callers',
      output: 'Only src/table.js calls it.',
      events: [{ kind: 'search', hits: 1 }],
    });
    expect(session.changes).toMatchObject([{ basis: 'net', added: 1, removed: 1 }]);
    expect(commitsOf(addShellActions(session).events)).toMatchObject([{ sha: '4be91c7' }]);
    expect(JSON.stringify(session)).not.toContain('unsent');
  });

  test('an export reads as the JSON file that it came from, without the account', () => {
    const [stored, exported] = [join(CHATS, JSON_CHAT), join(FIXTURES, 'copilot/chat.json')].map(readSession);
    expect(exported).toEqual({ ...stored, id: '2f70c9ad' });
    expect(callsOf(exported).map(diffsOf)).toEqual([['+Dover'], [' Dover\n+Whitby']]);
    expect(JSON.stringify(exported)).not.toContain('account-name');
  });

  test('a log cuts, sets and deletes', () => {
    const { events, title } = readLog(
      { kind: 2, k: ['requests'], v: [request('One'), request('Undone')] },
      { kind: 2, k: ['requests'], i: 1 },
      { kind: 2, k: ['requests'], i: 1e9, v: [request('Two')] },
      { kind: 1, k: ['requests', 1, 'response'], v: [{ value: 'Yes' }] },
      { kind: 1, k: ['customTitle'], v: 'Old' },
      { kind: 3, k: ['customTitle'] },
    );
    expect([title, ...outline(events)]).toEqual(['', 'One', 'Two', 'Yes']);
  });
});

describe('damage', () => {
  test('a lost line does not misplace the lines after it', () => {
    const { events, warnings } = readLog(
      '{"kind":2,"k":["requests"],"v":[{"mess',
      { kind: 2, k: ['requests', 0, 'response'], v: [{ value: 'First' }] },
      { kind: 2, k: ['requests'], v: [request('Two')] },
      { kind: 2, k: ['requests', 1, 'response'], v: [{ value: 'Second' }] },
    );
    expect(outline(events)).toEqual(['First', 'Two', 'Second']);
    expect(warnings).toEqual(['Line 2 is not valid JSON and was skipped.']);
  });

  test('a path cannot reach a prototype or stretch an array', () => {
    const paths = [
      ['__proto__', 'stray'],
      ['constructor', 'prototype', 'stray'],
      ['requests', 'length'],
      ['requests', 4e9],
    ];
    expect(readLog(...paths.map((k) => ({ kind: 1, k, v: 4e9 }))).warnings).toHaveLength(4);
    expect({}.stray).toBeUndefined();
  });

  test('JSON that was cut short keeps its whole requests', () => {
    const json = JSON.stringify({ requests: [request('One }'), request('Two'), request('Three')] }, null, 2);
    const { events, warnings } = readFile('chat.json', `\ufeff${json.slice(0, -30).replaceAll('\n', '\r\n')}`);
    expect(outline(events)).toEqual(['One }', 'Two']);
    expect(warnings).toEqual(['The file is not valid JSON; 2 whole requests recovered from it.']);
  });

  test.each([LOG_CHAT, JSON_CHAT])('fields of any shape give a valid session: %s', (name) => {
    const records =
      name === LOG_CHAT ? jsonLinesIn(join(CHATS, name)) : [JSON.parse(readFileSync(join(CHATS, name), 'utf8'))];
    return withAnyFields(records, (lines) => checked(readFile(name, lines)));
  });
});

describe('turns', () => {
  test('commands, buttons, the editor’s messages, errors and interrupts are told apart', () => {
    const { events } = read(
      {
        message: { text: '/fix it', parts: [{ kind: 'subcommand' }] },
        result: { errorDetails: { message: 'No network\nRetry' } },
      },
      request('@agent Try Again', [], { confirmation: 'Try Again', modelState: { value: 2 } }),
      request('The build ended', [], {
        isSystemInitiated: true,
        result: { metadata: { summary: { text: 'So far' } } },
      }),
      { message: '/etc is full', isCanceled: true },
    );
    expect(events.map(({ type, kind, text, summary }) => `${kind ?? type}: ${text ?? summary}`)).toEqual([
      'slash: /fix it',
      'apiError: No network',
      'automated: The user pressed Try Again',
      'interrupt: Interrupted by the user',
      'automated: Message from the editor',
      'compaction: So far',
      'prompt: /etc is full',
      'interrupt: Interrupted by the user',
    ]);
  });

  test('pictures are kept in each encoding, and only chosen attachments are named', () => {
    const bytes = Buffer.from(PIXEL, 'base64');
    const variables = [
      ...[{ $base64: PIXEL }, bytes, { ...bytes }].map((value) => ({ kind: 'image', value })),
      { kind: 'file', name: 'a.js' },
      { kind: 'file', name: 'open.js', id: 'vscode.implicit.selection' },
    ];
    const { events } = read(request('Look', [], { variableData: { variables } }));
    expect(events).toMatchObject([{ images: ['image1', 'image1', 'image1'] }, { text: 'Attached a.js' }]);
  });

  test('turns after a restored checkpoint are abandoned', () => {
    const undone = { shouldBeRemovedOnSend: { requestId: 'r' } };
    const session = read(
      request('One'),
      request('Two', [group('a', ['x', 1, 1, 1, 1])], undone),
      request('Three', [], undone),
    );
    expect(outline(session.events)).toEqual(['One', ['Two', 'edit', 'Three']]);
    expect(session.events[1].type).toBe('abandoned');
    expect(session.changes).toEqual([]);
  });

  test('a code block in a reply keeps its fences', () => {
    const parts = [{ value: '```\n' }, { kind: 'codeblockUri', uri: uri('a') }, { value: 'x\n' }, { value: '```' }];
    expect(read(request('Show', parts)).events[1].text).toBe('```\nx\n```');
  });

  test('a repeated request has one usage id, under the model that answered', () => {
    const more = { requestId: 'r', timestamp: 1e12, modelId: 'copilot/auto', promptTokens: 5, completionTokens: 2 };
    const asked = request('Hi', [], { ...more, result: { metadata: { resolvedModel: 'gpt-5-mini' } } });
    const [first, copy] = ['a', 'b'].map((sessionId) =>
      readFile('c.json', JSON.stringify({ sessionId, requests: [asked] })),
    );
    expect(first.usage).toMatchObject([{ id: copy.usage[0].id, model: 'gpt-5-mini', input: 5, output: 2 }]);
  });
});

describe('calls', () => {
  test('one that the editor never showed keeps its place, and shifts no results', () => {
    const reading = shown('copilot_readFile', { invocationMessage: { uris: { b: uri('b') } } });
    const session = read(
      turn(
        [reading, shown('copilot_getChanges'), { value: 'Done' }],
        ['read_file', { filePath: 'a' }, 'ERROR while calling tool: Invalid input path'],
        ['read_file', { filePath: '/app/b' }, 'File: `/app/b`. Lines 7 to 7 (9 lines total): \n```\nseven\n```'],
        ['get_changed_files', {}, 'None'],
      ),
    );
    expect(callsOf(session)).toMatchObject([
      { path: 'a', outcome: 'failed' },
      { path: '/app/b', output: 'seven', startLine: 7 },
      { name: 'get_changed_files', output: 'None' },
    ]);
  });

  test('a result tree is joined in order, with its line breaks', () => {
    const children = [
      { text: '2 ' },
      { text: 'matches' },
      { children: [{ text: 'a' }] },
      { text: 'b', lineBreakBefore: true },
    ];
    const [call] = callsOf(read(turn([], ['grep_search', { query: 'x' }, { node: { children } }])));
    expect(call).toMatchObject({ output: '2 matches\na\nb', hits: 2 });
  });

  test.each([
    [{ isConfirmed: false }, 'rejected'],
    [{ isConfirmed: { type: 0 } }, 'rejected'],
    [{ isConfirmed: { type: 5 } }, 'rejected'],
    [{ isConfirmed: { type: 1 } }, 'unknown'],
    [{ resultDetails: { isError: true } }, 'failed'],
    [{ pastTenseMessage: 'Ran it' }, 'ok'],
  ])('%j gives the outcome %s', (more, outcome) => {
    expect(callsOf(read(request('Go', [shown('mcp_notes_add', more)])))).toMatchObject([{ kind: 'mcp', outcome }]);
  });

  test('a command is the one that ran, with the exit code that the model was told', () => {
    const terminal = (data) => shown('run_in_terminal', { toolSpecificData: { kind: 'terminal', ...data } });
    const session = read(
      turn(
        [terminal({ commandLine: { original: 'make', userEdited: 'make all' } }), terminal({ command: 'ls' })],
        ['run_in_terminal', { command: 'make' }, 'No rule\nCommand exited with code 2'],
      ),
    );
    expect(callsOf(session)).toMatchObject([
      { command: 'make all', exitCode: 2, outcome: 'failed' },
      { command: 'ls' },
    ]);
  });

  test('to-do lists and questions have their neutral fields', () => {
    const session = read(
      turn(
        [],
        ['manage_todo_list', { todoList: [{ title: 'Plan', status: 'in-progress' }] }, 'Saved'],
        [
          'ask_questions',
          { questions: [{ header: 'Port', question: 'Which?' }] },
          '{"answers":{"Port":{"selected":["80"]}}}',
        ],
      ),
    );
    expect(callsOf(session)).toMatchObject([
      { todos: [{ text: 'Plan', status: 'active' }] },
      { questions: [{ text: 'Which?', answer: '80' }] },
    ]);
  });
});

describe('edits', () => {
  test('patches and replacements give diffs, and those that failed change nothing', () => {
    const replace = (name) => ({ filePath: `/app/${name}`, oldString: 'old', newString: 'new' });
    const { changes } = read(
      turn(
        [
          shown('copilot_applyPatch'),
          group('a'),
          shown('copilot_multiReplaceString'),
          group('b'),
          shown('copilot_replaceString'),
        ],
        ['apply_patch', { input: '*** Begin Patch\n*** Update File: /app/a\n@@\n-one\n+two\n*** End Patch' }, DONE],
        ['multi_replace_string_in_file', { replacements: [replace('b'), replace('c')] }, DONE],
        ['replace_string_in_file', replace('d'), 'String replacement failed: Could not find matching text'],
      ),
    );
    expect(changes.map(({ path, hunks }) => [path, hunks[0].diff])).toEqual([
      ['/app/a', '-one\n+two'],
      ['/app/b', '-old\n+new'],
    ]);
  });

  test('an edit without a call shows its new text, and says what is missing', () => {
    const session = read(request('Go', [group('a', ['one', 1, 1, 1, 4], ['two', 2, 1, 2, 4], ['nine', 9, 1, 9, 1])]));
    expect(callsOf(session).map(diffsOf)).toEqual([['+one\n+two', '+nine']]);
    expect(session.notes.join()).toContain('only the new text');
  });

  test('ranges are applied to a file that was read, unless they do not fit it or it has changed since', () => {
    const reading = turn([], ['read_file', { filePath: '/app/a' }, '```\none\ntwo\n\n```']);
    const diffs = (endColumn, more) =>
      diffsOf(callsOf(read(reading, request('Go', [group('a', ['2', 2, 1, 2, endColumn])], more)))[1]);
    expect(diffs(4)).toEqual([' one\n-two\n+2']);
    expect(diffs(40)).toEqual(['+2']);
    expect(diffs(4, { editedFileEvents: [{ uri: uri('a'), eventKind: 3 }] })).toEqual(['+2']);
  });

  test('a sub-agent’s file is known from the editor’s edits alone', () => {
    const creating = shown('copilot_createFile', { fromSubAgent: true });
    const session = read(request('Go', [shown('runSubagent'), creating, group('a', ['one\n', 1, 1, 1, 1])]));
    expect(session.changes).toMatchObject([{ path: '/app/a', status: 'created', steps: ['2.1'], added: 1 }]);
  });
});
