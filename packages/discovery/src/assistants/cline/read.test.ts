import { join } from 'node:path';
import { findSessions } from '@vibe-replay/catalogue';
import { commitsOf, statsOf } from '@vibe-replay/model';
import { afterAll, describe, expect, test } from 'vitest';
import { NO_PROGRESS } from '../../kit/source.ts';
import { hostAt, PIXEL, removeScratch } from '../../testing.ts';
import { checked, open, withAnyFields } from '../testing.ts';
import { readSession } from './read.ts';
import { readSession as readSdkSession } from './sdk/read.ts';
import {
  API,
  answer,
  FOLDERS,
  jsonFolder,
  loadFiles,
  outline,
  result,
  SDK,
  sent,
  shown,
  textOf,
  UI,
  use,
} from './testing.ts';

afterAll(removeScratch);

const XML_OUTLINE = [
  'prompt: The cart total ignores quantity. Please fix it.',
  'thinking: I should look at the cart code before changing it.',
  'reply: Let me read the cart module.',
  'read ok',
  'thinking: The reducer adds price only; it must multiply by quantity.',
  'reply: The reducer ignores quantity. Fixing it.',
  'edit ok',
  'reply: Fixed: `total()` now multiplies price by quantity.',
  'prompt: Run the test and commit the change.',
  'reply: Running the linter first.',
  'shell failed',
  'thinking: No linter here. Run the test and commit.',
  'reply: There is no linter, so I will run the test and commit.',
  'shell ok',
  'reply: The test passes and the change is committed.',
];

describe('recorded sessions', () => {
  test.each([
    [join(FOLDERS.xml, UI), XML_OUTLINE, 321, '071b2b8'],
    [join(FOLDERS.native, API), XML_OUTLINE.with(3, 'shell ok'), 321, '0b03f4c'],
    [`${SDK}.json`, XML_OUTLINE, 261, '7da9941'],
  ])('%s has its true steps, tokens, change and commit', async (path, steps, output, sha) => {
    const session = await open(path);
    expect(outline(session.events)).toEqual(steps);
    expect(statsOf(session).tokens).toEqual({ input: 6200, output, cacheRead: 4000, cacheWrite: 0 });
    expect(session).toMatchObject({
      source: 'cline',
      title: '',
      project: '/home/dev/shop-api',
      warnings: [],
      reportedCostUsd: null,
    });
    expect(session.changes).toMatchObject([
      { path: '/home/dev/shop-api/src/cart.js', basis: 'net', added: 1, removed: 1 },
    ]);
    expect(session.events[10].exitCode).toBe(2);
    expect(commitsOf(session.events)).toMatchObject([{ sha }]);
  });
});

describe('the two files', () => {
  test('the UI file alone gives results from the requests that it quotes', async () => {
    const session = await loadFiles({ [UI]: textOf(FOLDERS.xml, UI) });
    expect(outline(session.events)).toEqual(XML_OUTLINE);
    expect(session.changes).toMatchObject([{ path: '/home/dev/shop-api/src/cart.js', basis: 'net' }]);
    expect(session.events[10].output).toBe("ls: cannot access 'lint.js': No such file or directory");
  });

  test('the API file alone lacks the answers, and its tokens are a lower bound', async () => {
    const session = await loadFiles({ [API]: textOf(FOLDERS.xml, API) });
    expect(outline(session.events)).toEqual(XML_OUTLINE.filter((_, index) => index !== 7 && index !== 14));
    expect(statsOf(session)).toMatchObject({ lowerBound: true, tokens: { output: 212 } });
  });

  test.each(Object.entries(FOLDERS))('%s lines up by content where the API file has no times', async (_, folder) => {
    const untimed = JSON.parse(textOf(folder, API)).map(({ ts, ...message }) => message);
    const session = await loadFiles({ [UI]: textOf(folder, UI), [API]: untimed });
    expect(outline(session.events)).toEqual(outline((await open(join(folder, UI))).events));
    expect(session.events.every(({ time }) => time)).toBe(true);
  });

  test('calls that were cut from the middle of the API file come from the UI file', async () => {
    const api = JSON.parse(textOf(FOLDERS.xml, API)).toSpliced(1, 4);
    expect(outline((await loadFiles({ [UI]: textOf(FOLDERS.xml, UI), [API]: api })).events)).toEqual(XML_OUTLINE);
  });

  test.each([UI, API])('a %s that ends anywhere costs no prompt and no call', async (torn) => {
    const whole = { [UI]: textOf(FOLDERS.native, UI), [API]: textOf(FOLDERS.native, API) };
    for (let end = 1; end < whole[torn].length - 2; end += 199) {
      const session = await loadFiles({ ...whole, [torn]: whole[torn].slice(0, end) });
      expect({ end, ...statsOf(session) }).toMatchObject({ end, prompts: 2, toolCalls: 4 });
      expect(session.warnings).toEqual([expect.stringContaining(`${torn} is damaged`)]);
    }
  });

  test('a first prompt that the UI file lost comes from the API file', async () => {
    const ui = JSON.parse(textOf(FOLDERS.xml, UI)).slice(1);
    expect(outline((await loadFiles({ [UI]: ui, [API]: textOf(FOLDERS.xml, API) })).events)).toEqual(XML_OUTLINE);
  });

  test('a file with nothing whole in it is refused', async () => {
    await expect(loadFiles({ [UI]: '[{"ts":1,"type":"say","say":"task","text":"Go' })).rejects.toThrow(
      'No message could be read',
    );
  });

  test('metadata names the model and confirms an edit that has no result', async () => {
    const ui = shown(
      ['task', 'Go'],
      ['api_req_started', { tokensIn: 900, cacheReads: 500 }],
      ['tool', { tool: 'newFileCreated', path: 'a.txt', content: 'a\n' }],
    );
    const session = await loadFiles({
      [UI]: ui,
      'task_metadata.json': {
        model_usage: [{ ts: ui[0].ts, model_id: 'some-model', model_provider_id: 'anthropic' }],
        files_in_context: [{ path: 'a.txt', record_source: 'cline_edited', cline_edit_date: ui[2].ts + 5 }],
      },
    });
    expect(session.usage).toMatchObject([{ model: 'some-model', input: 900, cacheRead: 500 }]);
    expect(session.changes).toMatchObject([{ status: 'created', unconfirmed: false }]);
  });
});

describe('what the user saw', () => {
  test('questions, clicked options, images and interruptions', async () => {
    const session = await loadFiles({
      [UI]: shown(
        ['text', 'Go', { images: [`data:image/png;base64,${PIXEL}`] }],
        ['api_req_started', {}],
        ['followup', { question: 'Which?', options: ['A', 'B'], selected: 'B' }],
        ['api_req_started', { cancelReason: 'user_cancelled' }],
        ['text', 'Half a'],
        ['resume_task', ''],
        ['user_feedback', 'Plan it'],
        ['api_req_started', {}],
        ['plan_mode_respond', { response: 'A plan' }],
        ['completion_result', 'DoneHAS_CHANGES'],
      ),
    });
    expect(outline(session.events)).toEqual([
      'prompt: Go',
      'reply: Which?\n\n- A\n- B',
      'prompt: B',
      'reply: Half a',
      'notice: Interrupted by the user',
      'prompt: Plan it',
      'reply: A plan',
      'reply: Done',
    ]);
    expect(session.events.flatMap(({ midTurn }) => midTurn ?? [])).toEqual([false, true, false]);
    expect(session.images).toMatchObject([{ id: session.events[0].images[0], data: PIXEL }]);
    expect(statsOf(session).tokens).toBeNull();
  });

  test('totals include deleted requests and sub-agents', async () => {
    const counts = { tokensIn: 10, tokensOut: 1, cost: 0.1 };
    const session = await loadFiles({
      [UI]: shown(
        ['task', 'Go'],
        ['api_req_started', counts],
        ['deleted_api_reqs', counts],
        ['subagent_usage', counts],
      ),
    });
    expect(statsOf(session)).toMatchObject({ tokens: { input: 30, output: 3 }, costUsd: 0.3 });
  });
});

describe('SDK sessions', () => {
  const file = (messages, agent = 'lead') => ({ version: 1, agent, sessionId: 's1', messages });
  const typed = (text) => sent(`<user_input mode="act">${text}</user_input>`);
  const metrics = { inputTokens: 10, outputTokens: 2, cost: 0.5 };

  test('a sub-agent’s file nests under its call and adds its cost', async () => {
    const session = await loadFiles({
      's1/s1.messages.json': file([
        typed('Go'),
        { ...answer(use('a', 'spawn_agent', { task: 'Look' })), metrics },
        sent(result('a', { text: 'Seen' })),
      ]),
      's1/agent_1.messages.json': file([sent('Look'), { ...answer('Seen'), metrics }], 'subagent'),
      's1/s1.json': {
        session_id: 's1',
        metadata: { title: 'Renamed', git: { branch: 'dev' }, fork: { forkedFromSessionId: 's0' } },
      },
    });
    expect(outline(session.events[1].events)).toEqual(['reply: Seen']);
    expect(session).toMatchObject({
      title: 'Renamed',
      branch: 'dev',
      forkOf: 's0',
      reportedCostUsd: 1,
      usage: [{ agent: null }, { agent: '2' }],
    });
  });

  test('one failed command fails its call, and a refusal is no failure', async () => {
    const items = [
      { query: 'a', result: 'fine', success: true },
      { query: 'b', result: '', error: 'Command exited with code 1', success: false },
    ];
    const { events } = await loadFiles({
      'x.json': file([
        typed('Go'),
        answer(
          use('a', 'run_commands', { commands: ['a', { command: 'b', args: ['-c'] }] }),
          use('b', 'editor', { path: '/a', new_text: 'a' }),
        ),
        sent(result('a', items), result('b', '{"error":"Tool \\"editor\\" was not approved"}', { is_error: true })),
      ]),
    });
    expect(events.slice(1)).toMatchObject([
      { command: 'a\nb -c', outcome: 'failed', exitCode: 1 },
      { outcome: 'rejected' },
    ]);
  });

  test('a conversation is known whatever the order of its keys', async () => {
    const reversed = Object.fromEntries(Object.entries(JSON.parse(textOf(`${SDK}.messages.json`))).reverse());
    expect(outline((await loadFiles({ 'x.json': reversed })).events)).toEqual(XML_OUTLINE);
  });

  test('a manifest alone gives the first prompt, and a torn conversation its whole messages', async () => {
    expect(outline((await loadFiles({ 'x.json': textOf(`${SDK}.json`) })).events)).toEqual(XML_OUTLINE.slice(0, 1));
    const torn = await loadFiles({ 'x.json': textOf(`${SDK}.messages.json`).slice(0, -200) });
    expect(outline(torn.events)).toEqual(XML_OUTLINE.slice(0, -1));
    expect(torn).toMatchObject({ id: '1798178914083_mkkgi', usageIsPartial: true });
  });

  test('a sub-agent without its lead is listed, and the client’s words to it are a notice', async () => {
    const messages = [sent('Look'), answer('Found'), { ...sent('Go on'), metadata: { displayRole: 'system' } }];
    const home = jsonFolder({
      '.cline/data/sessions/lead/a.messages.json': { agent: 'subagent', sessionId: 'lead', messages },
    });
    const { listings } = await findSessions(hostAt(home), { source: 'cline' });
    expect(await listings[0].load(NO_PROGRESS)).toMatchObject({
      id: 'lead__a',
      events: [{ delegated: true }, { text: 'Found' }, { kind: 'automated', detail: 'Go on' }],
    });
  });
});

test.each(Object.keys(FOLDERS))('fields of any shape give a valid session: %s', (name) => {
  const parsed = (...path) =>
    JSON.parse(textOf(...path), (key, value) =>
      key === 'text' && value[0] === '{' ? { json: JSON.parse(value) } : value,
    );
  const written = (value) =>
    JSON.stringify(value, (key, each) => (key === 'text' && each?.json ? JSON.stringify(each.json) : each));
  const { messages, ...header } = parsed(`${SDK}.messages.json`);
  const files = [parsed(FOLDERS[name], UI), parsed(FOLDERS[name], API), messages, parsed(`${SDK}.json`)];
  return withAnyFields(files, ([ui, api, messages, manifest]) => {
    const root = jsonFolder({
      [UI]: written(ui),
      [API]: written(api),
      's.messages.json': written({ ...header, messages }),
      's.json': written(manifest),
    });
    checked(readSession(join(root, UI), 'roo', 'Roo Code'));
    checked(readSdkSession(join(root, 's.messages.json')));
  });
});
