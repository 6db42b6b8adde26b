import { createHash } from 'node:crypto';
import { chmodSync, mkdirSync, readFileSync, realpathSync, renameSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { assistant, PIXEL, removeScratch, scratch, tool, transcript, user } from '../packages/discovery/src/testing.ts';
import { random } from '../packages/privacy/src/testing.ts';
import { ANSWER, PROBE } from './client.ts';
import { edgeFile, exported, filesIn, recordedHome, vibeReplay } from './command.ts';
import { CLIENTS, follow, sentIn, setUp, startMock } from './other-clients.ts';

afterAll(removeScratch);

const image = (data) => ({ type: 'image', source: { type: 'base64', media_type: 'image/png', data } });
const spoken = ({ events }) =>
  events.filter(({ type }) => type === 'prompt' || type === 'reply').map(({ type, text }) => [type, text]);
const json = (args, options) => JSON.parse(vibeReplay([...args, '--json'], options).stdout);

function install(args, to, { home = recordedHome(), cwd = realpathSync(scratch()), env = {} } = {}) {
  const run = vibeReplay(['export', ...args, '--install', '--to', to, '--cwd', cwd], { home, env });
  expect(run.status, run.stderr).toBe(0);
  const path = join(home, /^Installed ~(.*)$/m.exec(run.stderr)[1]);
  return { ...run, home, cwd, env, path, id: run.stdout.trim().split(' ').at(-1) };
}

/** Too long for the context, and it ends with prompts that one client or another would take for its own. */
const AWKWARD = [
  ...Array.from({ length: 30 }, (_, n) => [
    user(`Request ${n}.`),
    ...tool('Bash', { command: `make ${n}` }, `output ${n} `.repeat(2000)),
    assistant(`Done ${n}.`),
  ]).flat(),
  user([image(PIXEL), image(PIXEL.slice(0, 60)), { type: 'text', text: '/srv/logs is full of marmalade' }]),
  assistant('Half \ud83d'),
  user('Implement the plan.'),
  assistant('Planned.'),
  user('"a quoted prompt"'),
];

test.each(Object.keys(CLIENTS))(
  '%s resumes a copy, which reads back, counts once and is not replaced',
  async (client) => {
    const mock = await startMock();
    onTestFinished(mock.close);
    const home = scratch({ '.claude/projects/-srv-app/original.jsonl': transcript(AWKWARD) });
    const env = setUp(client, home, mock.url);
    const [original] = json(['list'], { home });
    const before = json(['stats'], { home }).totals;
    const { target } = CLIENTS[client];
    const copy = install([original.id], target, { home, env });
    await follow(client, copy.stdout, env);

    const { text, images } = sentIn(mock.requests);
    const inOrder = [
      'User: Request 0.',
      'make 29',
      'output 29 ',
      'Done 29.',
      'marmalade',
      'cut short',
      'Half \ufffd',
      'Planned.',
      '"a quoted prompt"',
      PROBE,
    ];
    const places = inOrder.map((each) => text.indexOf(each));
    expect(places).not.toContain(-1);
    expect(places).toEqual(places.toSorted((a, b) => a - b));
    expect(text).not.toContain('output 0 ');
    expect(images).toBe(1);

    const said = spoken(exported([original.id], { home })).map(([type, each]) => [type, each.toWellFormed()]);
    expect(spoken(exported([copy.id], { home }))).toEqual([...said, ['prompt', PROBE], ['reply', ANSWER]]);
    expect(json(['list', '--source', target], { home })).toMatchObject([
      { id: copy.id, title: original.title, migrated: true, copyOf: original.id },
    ]);
    expect(json(['stats'], { home }).totals).toMatchObject({ sessions: 1, prompts: before.prompts + 1 });
    const found = (words) => vibeReplay(['search', words, '--json'], { home }).stdout;
    expect(found('marmalade')).toContain(original.id);
    expect(found('marmalade')).not.toContain(copy.id);
    expect(found(ANSWER)).toContain(copy.id);

    const continued = readFileSync(copy.path, 'utf8');
    expect(install([original.id], target, copy).id).not.toBe(copy.id);
    expect(readFileSync(copy.path, 'utf8')).toBe(continued);
  },
  300_000,
);

/** An environment whose `opencode` only tells its version, or in which there is none. */
function withOpenCode(version?) {
  const bin = scratch(version ? { opencode: `#!/bin/sh\necho ${version}\n` } : {});
  if (version) chmodSync(join(bin, 'opencode'), 0o755);
  return { PATH: bin };
}

describe.each(['codex', 'gemini', 'opencode'])('export --install --to %s', (target) => {
  const env = withOpenCode('1.19.5');

  test('installing again gives the same copy', () => {
    const first = install(['d3e0'], target, { env });
    const names = Object.keys(filesIn(first.home));
    expect(install(['d3e0'], target, first).stdout).toBe(first.stdout);
    expect(Object.keys(filesIn(first.home))).toEqual(names);
  });

  test('a file’s session comes with a warning, masked, moved to --cwd and cut at --steps', () => {
    const token = `ghp_${random(36)}`;
    const records = [
      user(`Use ${token}`),
      tool('Bash', { command: 'cat /home/alicewonder/app/.env' }, token),
      user('Later'),
    ];
    const file = join(scratch({ 's.jsonl': transcript(records, { cwd: '/home/alicewonder/app' }) }), 's.jsonl');
    const { stderr, path, cwd } = install([file, '--steps', '1-2'], target, { env });
    expect(stderr).toMatch(/access to your files[\s\S]*Installed/);
    const text = readFileSync(path, 'utf8');
    expect(text).toContain(`cat ${cwd}/.env`);
    for (const absent of [token, 'alicewonder', 'Later']) expect(text).not.toContain(absent);
  });
});

test.each([
  [['--install', '--to', 'cursor'], 2, /"cursor"\. Choose from claude-code, codex, gemini, opencode/],
  [['--to', 'codex'], 2, /--to goes with --install/],
  [['--install', '--to', 'codex', '-f', 'claude-jsonl'], 2, /no --format/],
  [['--install', '--to', 'gemini', '--cwd', 'nowhere'], 1, /no folder nowhere/],
  [['--install', '--to', 'opencode'], 1, /no folder \/home\/dev\/shop-api here\. Add --cwd/],
])('%s is refused, and writes nothing', (args, status, message) => {
  const home = scratch();
  const run = vibeReplay(['export', '--demo', ...args], { home });
  expect(run).toMatchObject({ status, stdout: '', stderr: expect.stringMatching(message) });
  expect(filesIn(home)).toEqual({});
});

test.each([
  ['claude-code', true],
  ['opencode', true],
  ['gemini', false],
])('for %s, whether an image of 9,000 pixels a side becomes a note is %s', (target, isNote) => {
  const tall = Buffer.from(PIXEL, 'base64');
  tall.writeUInt32BE(9000, 20);
  const file = join(scratch({ 's.jsonl': transcript([user([image(tall.toString('base64'))])]) }), 's.jsonl');
  const text = readFileSync(install([file], target, { env: withOpenCode('2.0.0') }).path, 'utf8');
  expect(text.includes('1×9000 pixels')).toBe(isNote);
  expect(text.includes(tall.toString('base64'))).toBe(!isNote);
});

test('copies of a teammate’s session in several assistants count once', () => {
  const where = { home: scratch(), cwd: realpathSync(scratch()) };
  const ids = ['claude-code', 'codex', 'gemini'].map((target) => install([edgeFile('clean')], target, where).id);
  expect(new Set(ids).size).toBe(3);
  expect(json(['stats'], where).totals).toMatchObject({ sessions: 1, prompts: 2 });
  const { stdout } = vibeReplay(['search', 'LASTREPLY', '--json'], where);
  expect(ids.filter((id) => stdout.includes(id)).length).toBe(1);
});

test.each([
  ['', 'openai'],
  ['model_provider = "azure" # Work\n[profiles.home]\nmodel_provider = "ollama"\n', 'azure'],
  ["profile = 'home'\n[profiles.home]\r\nmodel_provider = 'ollama'\r\n", 'ollama'],
])(
  'with the settings %j, a copy for Codex names the provider %s, and is named for the picker',
  (settings, provider) => {
    const home = scratch({ '.codex/config.toml': settings, '.codex/session_index.jsonl': '{"id":"cut sh' });
    const { path, id } = install(['--demo'], 'codex', { home });
    expect(JSON.parse(readFileSync(path, 'utf8').split('\n')[0]).payload.model_provider).toBe(provider);
    const [kept, added] = readFileSync(join(home, '.codex/session_index.jsonl'), 'utf8').split('\n');
    expect(kept).toBe('{"id":"cut sh');
    expect(JSON.parse(added)).toMatchObject({ id, thread_name: 'Add discount codes to checkout' });
  },
);

test('a copy that Codex has archived keeps its id', () => {
  const first = install(['d3e0'], 'codex');
  mkdirSync(join(first.home, '.codex/archived_sessions'));
  renameSync(first.path, join(first.home, '.codex/archived_sessions', basename(first.path)));
  expect(install(['d3e0'], 'codex', first).id).not.toBe(first.id);
});

test('Gemini CLI’s folder for a project is its own, and never that of another with the same name', () => {
  const cwd = join(realpathSync(scratch({ 'App/file': '' })), 'App');
  const folderIn = (files) =>
    basename(dirname(dirname(install([edgeFile('clean')], 'gemini', { home: scratch(files), cwd }).path)));
  const listing = (projects) => ({ '.gemini/projects.json': JSON.stringify({ projects }) });
  const hash = createHash('sha256').update(cwd).digest('hex');
  expect(folderIn(listing({ [cwd]: 'listed' }))).toBe('listed');
  expect(folderIn({ '.gemini/tmp/marked/.project_root': cwd })).toBe('marked');
  expect(folderIn({ [`.gemini/tmp/${hash}/logs.json`]: '[]' })).toBe(hash);
  expect(folderIn({ ...listing({ '/a/app': 'app' }), '.gemini/tmp/app-1/.project_root': '/b/app' })).toBe('app-2');
});

test('without OpenCode, a copy is for version 1 and says so, and its database is not made', () => {
  const { stdout, stderr, home } = install(['d3e0'], 'opencode', { env: withOpenCode() });
  expect(stdout).toContain('&& opencode import ');
  expect(stderr).toContain('OpenCode was not found');
  expect(Object.keys(filesIn(home)).filter((name) => name.includes('share/opencode'))).toEqual([]);
});
