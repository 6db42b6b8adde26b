import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { flatten, priceUsage, statsOf } from '@vibe-replay/model';
import { sessionSchema } from '@vibe-replay/model/schema';
import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { NO_PROGRESS } from '../../kit/source.ts';
import {
  assistant,
  FIXTURES,
  PIXEL,
  removeScratch,
  scratch,
  tool,
  toolResult,
  toolUse,
  transcript,
  user,
  writeFiles,
} from '../../testing.ts';
import { readSession } from './read.ts';

afterAll(removeScratch);

const EXPECTED = JSON.parse(readFileSync(join(FIXTURES, 'claude-code/expected.json'), 'utf8'));
const recordedPath = (prefix) =>
  join(
    FIXTURES,
    'claude-code/projects/-home-dev-shop-api',
    `${EXPECTED.find(({ id }) => id.startsWith(prefix)).id}.jsonl`,
  );
const recorded = (prefix) => readSession(recordedPath(prefix), NO_PROGRESS);
const edge = (name) => readSession(join(FIXTURES, 'edge', `${name}.jsonl`), NO_PROGRESS);
const read = (records, files = {}) =>
  readSession(join(scratch({ 's.jsonl': transcript(records), ...files }), 's.jsonl'), NO_PROGRESS);

/** Each event as its text or name, and nested events as an array. */
const outline = (events) =>
  events.map((event) => (event.events?.length ? outline(event.events) : (event.text ?? event.name ?? event.type)));

describe('recorded sessions', () => {
  test.each(EXPECTED)('$shows has its true counts, fits the schema and is undamaged', ({ id, stats }) => {
    const session = recorded(id);
    expect(statsOf(session)).toMatchObject(stats);
    expect(sessionSchema.parse(session)).toEqual(session);
    expect([session.id, session.warnings, session.notes]).toEqual([id, [], []]);
    const ids = flatten(session.events).map((event) => event.id);
    expect(new Set(ids).size).toBe(ids.length);
  });

  test.each(['5ab6e0d4', 'f1c7a3e9'])('%s, which made no side requests, costs what the client says', (id) => {
    const session = recorded(id);
    expect(statsOf({ ...session, usage: priceUsage(session.usage) }).costUsd).toBeCloseTo(session.reportedCostUsd, 5);
  });

  test.each(['5ab6e0d4', '01d1c0de', '01d2c0de'])('%s nests its sub-agent under the call, with its usage', (id) => {
    const session = recorded(id);
    const call = session.events.find((event) => event.kind === 'agent');
    expect(outline(call.events)).toEqual(['Search for division first.', 'Bash', 'Read', call.output]);
    expect(session.usage.filter(({ agent }) => agent === call.step)).toHaveLength(3);
  });

  test("a background agent's report reaches its call", () => {
    expect(recorded('6bc7f1e5').events[1]).toMatchObject({
      kind: 'agent',
      output: 'Gap: nothing tests an unknown SKU.',
    });
  });

  test('side-file output, images, a rejection and a mid-turn prompt are read', () => {
    const { events, images } = recorded('e4d9b2a6');
    expect(events[2].output).toHaveLength(70893);
    expect(images).toHaveLength(1);
    expect(events.filter((event) => event.images?.length).map(({ type }) => type)).toEqual(['tool', 'prompt']);
    expect(events.find((event) => event.command === 'rm -rf docs').outcome).toBe('rejected');
    expect(events.find((event) => event.midTurn).text).toBe('Also tell me the currency.');
  });

  test('commands keep their arguments and output', () => {
    expect(recorded('9c4e6b10').events.filter(({ type }) => type === 'command')).toMatchObject([
      { kind: 'shell', text: 'git log --oneline', output: expect.stringContaining('b920a10') },
      { kind: 'slash', text: '/explain src/catalog.js', output: null },
      { kind: 'slash', text: '/model sonnet', output: expect.stringContaining('Set model') },
    ]);
  });

  test('a compaction is crossed and holds its summary', () => {
    const compaction = recorded('c09a4f7e').events.find(({ type }) => type === 'compaction');
    expect(compaction).toMatchObject({ tokensBefore: 15787, summary: expect.stringContaining('holds a mug') });
    expect(compaction.summary).not.toContain('system-reminder');
  });

  test('interrupts and API errors are notices', () => {
    const notices = recorded('a7f31c58').events.filter(({ type }) => type === 'notice');
    expect(notices.map(({ kind }) => kind)).toEqual(['interrupt', 'interrupt', 'apiError']);
  });

  test('plans, questions, task lists and forks are understood', () => {
    const { events } = recorded('71a9d5c2');
    expect(events.find(({ kind }) => kind === 'plan').plan).toContain('# Gift cards');
    expect(events.find(({ kind }) => kind === 'question').questions[0].answer).toBe('Never');
    const todos = recorded('d3e0a7c1').events.findLast(({ kind }) => kind === 'todo').todos;
    expect(todos.map(({ status }) => status)).toEqual(['done', 'done', 'done']);
    expect(recorded('f2d8b4fa').forkOf).toBe(recorded('f1c7a3e9').id);
  });

  test('a file cut at any byte loses only its tail', () => {
    const bytes = readFileSync(recordedPath('a7f31c58'));
    const whole = recorded('a7f31c58').events.map(({ id }) => id);
    fc.assert(
      fc.property(fc.integer({ min: 0, max: bytes.length }), (length) => {
        const { events } = readSession(join(scratch({ 's.jsonl': bytes.subarray(0, length) }), 's.jsonl'), NO_PROGRESS);
        const ids = events.filter(({ kind }) => kind !== 'gap').map(({ id }) => id);
        expect(ids).toEqual(whole.slice(0, ids.length));
      }),
      { seed: 2, numRuns: 40 },
    );
  });
});

describe('damage', () => {
  test.each(['bom', 'crlf'])('%s reads like a clean file', (name) => {
    expect(edge(name)).toEqual(edge('clean'));
  });

  test.each([
    ['torn-last-line', 4, ['FIRSTPROMPT hello', 'reply one', 'SECONDPROMPT']],
    ['broken-middle-line', 3, ['FIRSTPROMPT hello', 'reply one', 'LASTREPLY bye']],
    ['null-line', 5, outline(edge('clean').events)],
  ])('%s keeps what is intact and names line %i', (name, line, texts) => {
    const { events, warnings } = edge(name);
    expect(outline(events.filter(({ kind }) => kind !== 'gap'))).toEqual(texts);
    expect(warnings).toEqual([expect.stringContaining(`Line ${line} `)]);
  });

  test('a result whose call was lost is still shown', () => {
    const { events } = read([user('a'), '{"type":"assis', toolResult('lost', 'precious')]);
    expect(events.at(-1)).toMatchObject({ kind: 'gap', detail: 'precious' });
  });

  test('unknown record types are counted once, and are not damage', () => {
    const session = read([
      { type: 'hologram' },
      user('a'),
      { type: 'hologram' },
      { type: 'api-request-blob', message: { content: 'x' } },
    ]);
    expect([outline(session.events), session.warnings]).toEqual([['a'], []]);
    expect(session.notes).toEqual(['Skipped 2 records of unknown type: hologram.']);
  });

  test('arguments that nest too deep are left out with a warning', () => {
    const deep = JSON.stringify(transcript([toolUse('t', 'X', 'DEEP')])[0]).replace(
      '"DEEP"',
      `{"a":${'['.repeat(50_000)}${']'.repeat(50_000)}}`,
    );
    expect(read([deep])).toMatchObject({ events: [{ input: {} }], warnings: [expect.stringContaining('100 deep')] });
  });

  test('fields of any shape give a valid session', () => {
    const lines = readFileSync(recordedPath('71a9d5c2'), 'utf8').trim().split('\n');
    const paths = (value, path = []) =>
      typeof value === 'object' && value
        ? Object.keys(value).flatMap((key) => [[...path, key], ...paths(value[key], [...path, key])])
        : [];
    fc.assert(
      fc.property(
        fc.array(fc.tuple(fc.nat(), fc.jsonValue({ maxDepth: 1 })), { minLength: 60, maxLength: 200 }),
        (changes) => {
          const records = lines.map((line) => JSON.parse(line)).filter(({ uuid }) => uuid);
          const all = paths(records).filter((path) => path.length > 1);
          for (const [pick, value] of changes) {
            const path = all[pick % all.length];
            const parent = path.slice(0, -1).reduce((object, key) => object?.[key], records);
            if (typeof parent === 'object' && parent) parent[path.at(-1)] = value;
          }
          const session = readSession(join(scratch({ 's.jsonl': records }), 's.jsonl'), NO_PROGRESS);
          expect(sessionSchema.safeParse(session).error).toBeUndefined();
        },
      ),
      { seed: 3, numRuns: 60 },
    );
  });
});

describe('the tree', () => {
  test('a rewind folds the abandoned turn', () => {
    expect(outline(edge('rewind-and-rejection').events)).toEqual([
      'FIRSTPROMPT add a cache',
      'Which store?',
      ['ABANDONED use redis', 'Write', 'ABANDONEDREPLY redis added'],
      'KEPT use memory',
      'Write',
      'Edit',
      'LASTREPLY',
    ]);
  });

  test('interleaved calls each get their own result', () => {
    expect(edge('interleaved-calls').events.flatMap(({ output }) => output ?? [])).toEqual([
      'RESULT_A',
      'RESULT_B',
      'RESULT_C',
    ]);
  });

  const forked = [
    user('a'),
    assistant('b'),
    user('old'),
    assistant('old reply'),
    user('new', { parentUuid: 'u1' }),
    assistant('new reply'),
  ];

  test('the leaf that the client names wins, followed to its descendants', () => {
    const { events } = read([...forked, { type: 'last-prompt', leafUuid: 'u2' }]);
    expect(outline(events)).toEqual(['a', 'b', 'old', 'old reply', ['new', 'new reply']]);
  });

  test('a rewind to the first prompt is folded too', () => {
    expect(outline(read([user('a'), assistant('b'), user('c', { parentUuid: null }), assistant('d')]).events)).toEqual([
      ['a', 'b'],
      'c',
      'd',
    ]);
  });

  test.each([
    [
      'a parent that is not in the file',
      [user('a'), assistant('b'), user('c', { parentUuid: 'gone' }), assistant('d')],
    ],
    [
      'no chain at all',
      [user('a'), assistant('b'), user('c'), assistant('d')].map((line) => ({ ...line, parentUuid: null })),
    ],
    [
      'a child before its parent',
      [
        user('a'),
        user('c', { parentUuid: 'u2' }),
        assistant('b', { parentUuid: 'u0' }),
        assistant('d', { parentUuid: 'u1' }),
      ],
    ],
    ['a cycle', [user('a', { parentUuid: 'u3' }), assistant('b'), user('c'), assistant('d')]],
    [
      'a line written twice',
      [user('a'), assistant('b'), transcript([user('a')])[0], user('c', { parentUuid: 'u1' }), assistant('d')],
    ],
    [
      'a last line of progress on a side branch',
      [user('a'), assistant('b'), user('c'), assistant('d'), { type: 'progress', parentUuid: 'u0' }],
    ],
  ])('%s loses nothing', (_, records) => {
    expect(outline(read(records).events)).toEqual(['a', 'b', 'c', 'd']);
  });

  test('whatever the parents are, every message appears once', () => {
    fc.assert(
      fc.property(fc.array(fc.tuple(fc.boolean(), fc.option(fc.nat(12))), { maxLength: 12 }), (lines) => {
        const records = lines.map(([typed, parent], index) =>
          (typed ? user : assistant)(`${index}`, { parentUuid: parent === null ? null : `u${parent}` }),
        );
        expect(
          flatten(read(records).events)
            .flatMap(({ text }) => text ?? [])
            .sort(),
        ).toEqual(lines.map((_, index) => `${index}`).sort());
      }),
      { seed: 4, numRuns: 300 },
    );
  });
});

describe('what the user typed', () => {
  test('injected context is removed and the typed remainder kept', () => {
    const blocks = [
      { type: 'text', text: '<ide_opened_file>a.ts</ide_opened_file>' },
      {
        type: 'text',
        text: '<ide_selection>x</ide_selection>\nWhy is <system-reminder> here?\n<system-reminder>hidden</system-reminder>',
      },
      { type: 'image', source: { type: 'base64', media_type: 'image/jpeg', data: PIXEL } },
    ];
    const session = read([
      user(blocks),
      user('[Image: source: /tmp/1.png]', { isMeta: true }),
      user('<system-reminder>only</system-reminder>'),
    ]);
    expect(outline(session.events)).toEqual(['Why is <system-reminder> here?']);
    expect(session.images).toMatchObject([{ mediaType: 'image/png' }]);
  });

  test('text beside a command is kept, and so is a tag that a person pasted', () => {
    const blocks = [
      '<command-name>/model</command-name>',
      '<local-command-stdout>Set</local-command-stdout>',
      'now fix it',
    ];
    const pasted = '<bash-stdout>err</bash-stdout> why?';
    expect(
      read([user(blocks.map((text) => ({ type: 'text', text }))), user(pasted, { origin: { kind: 'human' } })]).events,
    ).toMatchObject([
      { type: 'command', text: '/model', output: 'Set' },
      { type: 'prompt', text: 'now fix it' },
      { type: 'prompt', text: pasted },
    ]);
  });

  test('a queued notification is not a prompt', () => {
    const queued = (commandMode, prompt) => ({
      type: 'attachment',
      attachment: { type: 'queued_command', commandMode, prompt },
    });
    const { events } = read([
      user('a'),
      queued('task-notification', 'done'),
      queued('prompt', [{ type: 'text', text: 'b' }]),
    ]);
    expect(events.map(({ type }) => type)).toEqual(['prompt', 'notice', 'prompt']);
  });

  test('a prompt that only the queue records is shown once, where it was delivered', () => {
    const queue = (operation, content) => ({ type: 'queue-operation', operation, content, uuid: undefined });
    const typed = [user('a'), queue('enqueue', 'b'), queue('enqueue', '{"task_id":"1"}'), assistant('x')];
    const attached = { type: 'attachment', attachment: { type: 'queued_command', prompt: 'b' } };
    const texts = (...records) => outline(read([...typed, ...records, assistant('y')]).events);
    expect(texts(queue('remove'), queue('remove'))).toEqual(['a', 'x', 'b', 'y']);
    expect(texts(queue('remove'), attached)).toEqual(['a', 'x', 'b', 'y']);
    expect(texts(queue('dequeue'), user('b'))).toEqual(['a', 'x', 'b', 'y']);
    expect(texts(queue('remove'), user('b'))).toEqual(['a', 'x', 'b', 'y']);
    const more = [queue('enqueue', '/exit'), queue('enqueue', '/srv/app is wrong')];
    expect(texts(...more, queue('remove'))).toEqual(['a', 'x', 'b', '/srv/app is wrong', 'y']);
    expect(texts(queue('popAll'), queue('remove'))).toEqual(['a', 'x', 'y']);
  });
});

test('a sub-agent whose file is missing is read from the progress lines, and only then', () => {
  const progress = (message) => ({ type: 'progress', parentToolUseID: 't', data: { agentId: 'a1', message } });
  const lines = [
    user('a'),
    toolUse('t', 'Task', { prompt: 'Look' }),
    ...[user('Look'), toolUse('b', 'Bash', { command: 'ls' }), toolResult('b', 'kiln')].map(progress),
    toolResult('t', 'Done'),
  ];
  const alone = read(lines);
  expect(alone.events[1].events).toMatchObject([{ command: 'ls', output: 'kiln' }]);
  expect(alone).toMatchObject({ usageIsPartial: true, notes: [expect.stringContaining('only the calls')] });
  const whole = read(lines, { 's/subagents/agent-a1.jsonl': transcript([{ ...assistant('Seen'), uuid: 'own' }]) });
  expect([outline(whole.events), whole.notes]).toEqual([['a', ['Seen']], []]);
});

describe('usage', () => {
  const line = (output_tokens, more = {}) =>
    assistant('x', {
      message: { id: 'm', model: 'claude-opus-4-5', usage: { input_tokens: 5, output_tokens, ...more } },
    });

  test('is counted once for each message, from its fullest line', () => {
    expect(read([user('a'), line(1), line(427), line(3)]).usage).toMatchObject([{ input: 5, output: 427, step: '2' }]);
  });

  test('keeps the cache tier and speed, and adds an advisor under its own model', () => {
    const iterations = [
      { type: 'message', input_tokens: 5, output_tokens: 9 },
      { type: 'advisor_message', model: 'claude-opus-5', input_tokens: 70, output_tokens: 7 },
    ];
    const more = {
      speed: 'fast',
      iterations,
      cache_creation_input_tokens: 30,
      cache_creation: { ephemeral_1h_input_tokens: 20 },
    };
    expect(read([user('a'), line(9, more)]).usage).toMatchObject([
      { cacheWrite: 30, cacheWrite1h: 20, fast: true },
      { model: 'claude-opus-5', input: 70 },
    ]);
  });
});

describe('side files', () => {
  const agent = (prefix, records) => transcript(records, { isSidechain: true }, prefix);

  test('a workflow agent that no call started is shown, however deep its folder', () => {
    const { events } = read([user('a')], {
      's/subagents/workflows/wf_1/agent-a.jsonl': agent('a', [user('brief'), assistant('done')]),
    });
    expect(events[1]).toMatchObject({ type: 'subagent', brief: 'brief', events: [{ text: 'done', step: '2.1' }] });
  });

  test("an agent's own agents nest below it, and one that names itself does not loop", () => {
    const start = (agentId) => tool('Agent', { prompt: agentId }, 'ok', { toolUseResult: { agentId } });
    const session = read([user('a'), start('x')], {
      's/subagents/agent-x.jsonl': agent('x', [user('x'), start('y')]),
      's/subagents/agent-y.jsonl': agent('y', [user('y'), start('y'), assistant('deep')]),
    });
    expect(outline(session.events)).toEqual(['a', [['Agent', 'deep']]]);
  });

  test('says when the steps of a sub-agent are missing', () => {
    expect(read([user('a'), tool('Task', { prompt: 'p' }, 'ok')]).notes).toEqual([
      expect.stringContaining('1 sub-agent'),
    ]);
  });

  const persisted = (path) =>
    tool(
      'Bash',
      { command: 'x' },
      `<persisted-output>\nFull output saved to: ${path}\n\nPreview (first 2KB):\nstart\n</persisted-output>`,
    );

  test("oversized output comes only from the session's own folder, and otherwise is labelled a preview", () => {
    const folder = scratch({ 'secret.txt': 'private', 's/tool-results/whole.txt': 'all of it' });
    symlinkSync(join(folder, 'secret.txt'), join(folder, 's/tool-results/link.txt'));
    const lines = transcript([
      persisted('C:\\x\\whole.txt'),
      persisted(join(folder, 'secret.txt')),
      persisted('../../secret.txt'),
      persisted('link.txt'),
    ]);
    const [whole, ...refused] = readSession(
      join(writeFiles(folder, { 's.jsonl': lines }), 's.jsonl'),
      NO_PROGRESS,
    ).events;
    expect(whole).toMatchObject({ output: 'all of it', outputNote: null });
    expect(refused).toMatchObject(Array(3).fill({ output: 'start\n', outputNote: expect.stringContaining('preview') }));
  });
});
