import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, readdirSync, readFileSync, truncateSync, watch, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv/dist/2020.js';
import { afterAll, describe, expect, test } from 'vitest';
import { program } from '../packages/cli/src/program.ts';
import { asked, chatRows, GLOBAL, writeEditor } from '../packages/discovery/src/assistants/cursor/testing.ts';
import {
  assistant,
  FIXTURES,
  removeScratch,
  scratch,
  tool,
  transcript,
  user,
  writeFiles,
} from '../packages/discovery/src/testing.ts';
import { COMMAND, cleanEnv, decodedReplay, edgeFile, exported, ROOT, recordedHome, vibeReplay } from './command.ts';

afterAll(removeScratch);

const home = recordedHome();
const listed = (...args) => JSON.parse(vibeReplay(['list', '--json', ...args], { home }).stdout);

function expectRefusal(args, cause, options = {}, status = 1) {
  const cwd = options.cwd ?? scratch();
  const before = readdirSync(cwd);
  const result = vibeReplay(args, { home, ...options, cwd });
  expect(result).toMatchObject({ status, stdout: '', stderr: expect.stringMatching(cause) });
  expect(result.stderr.trim().split('\n').length).toBeLessThanOrEqual(2);
  expect(readdirSync(cwd)).toEqual(before);
}

describe('choosing a session', () => {
  test('with no terminal it takes the newest and says so', () => {
    const { status, stderr, cwd } = vibeReplay([], { home });
    expect([status, readdirSync(cwd)]).toEqual([0, ['replay.html']]);
    expect(stderr).toContain(`Using the newest session: "${listed()[0].title}"`);
  });

  test("the current project's newest session comes before a newer one elsewhere", () => {
    const [cwd, own] = [scratch(), recordedHome()];
    writeFiles(own, { '.claude/projects/p/old.jsonl': transcript([user('Mine')], { cwd }) });
    expect(exported([], { home: own, cwd }).title).toBe('Mine');
  });

  test('takes a prefix, latest, and the flags -s, -p and -t', () => {
    expect(exported(['D3E0'], { home }).title).toBe('Add discount codes to checkout');
    expect(exported(['latest'], { home }).id).toBe(listed()[0].id);
    expect(exported(['-s', 'b8e2', '-p', 'claude-code', '-t', '$& <b>'], { home }).title).toBe('$& <b>');
  });

  test('with no sessions it says where it looked and replays the demo', () => {
    const { status, stderr, cwd } = vibeReplay([]);
    expect([status, stderr]).toEqual([
      0,
      expect.stringMatching(/No sessions found in ~\/.claude\/projects[\s\S]*demo/),
    ]);
    expect(exported([join(cwd, 'replay.html')]).id).toBe(exported(['--demo']).id);
  });

  test('only the bare command falls back on the demo', () => {
    expectRefusal(['latest'], /No sessions found/, { home: scratch() });
    expectRefusal(['export'], /No sessions found/, { home: scratch() });
  });
});

describe('a Cursor database given by path', async () => {
  const chat = (id, lastUpdatedAt) => chatRows(id, [asked(`About ${id}`)], { lastUpdatedAt });
  const several = await writeEditor(
    scratch(),
    { ...chat('first', 1.7e12), ...chat('second', 1.8e12) },
    { path: 'copy' },
  );

  test('with one chat needs no name', async () => {
    expect(exported([await writeEditor(scratch(), chat('only', 1.7e12))])).toMatchObject({
      source: 'cursor',
      title: 'About only',
    });
  });

  test('with several lists them, and needs one named', () => {
    expect(listed(several).map(({ id }) => id)).toEqual(['second', 'first']);
    expectRefusal([several], /holds 2 sessions[\s\S]*--session/);
    expectRefusal([several, '-s', 'third'], /holds no session "third"/);
    expect([exported([several, '-s', 'fir']).id, exported([several, '-s', 'latest']).id]).toEqual(['first', 'second']);
  });

  test('is found through CURSOR_DB_PATH, and never replaced by an output', () => {
    expect(exported(['first'], { env: { CURSOR_DB_PATH: several } }).id).toBe('first');
    expectRefusal(['--demo', '-o', several], /assistant's session/);
  });

  test('that is corrupt is named as such, and is not passed off as no sessions', () => {
    const own = scratch({ [GLOBAL]: 'x'.repeat(5000) });
    expectRefusal([join(own, GLOBAL)], /is corrupt/);
    expectRefusal([], /is corrupt[\s\S]*No session could be read/, { home: own });
  });
});

describe('list and doctor', () => {
  test('list is newest first, and takes filters', () => {
    const all = listed();
    expect(all).toHaveLength(14);
    expect(all[0]).toMatchObject({ source: 'claude-code', project: '/home/dev/shop-api' });
    expect(all.map(({ updatedAt }) => updatedAt)).toEqual(
      all
        .map(({ updatedAt }) => updatedAt)
        .sort()
        .reverse(),
    );
    expect(listed('--limit', '2', '--project', 'shop')).toEqual(all.slice(0, 2));
    expect(listed('--since', all[2].updatedAt)).toEqual(all.slice(0, 3));
    expect(listed('--until', '2020-01-01')).toEqual([]);
  });

  test("a title's control codes never reach the terminal", () => {
    const own = scratch({
      '.claude/projects/p/a.jsonl': transcript([
        user('a'),
        { type: 'custom-title', customTitle: '\x1b]0;x\x07\x1b[2JHi\nthere' },
      ]),
    });
    expect(vibeReplay(['list'], { home: own }).stdout).toMatch(/^ID.*\n11111111 {2}Hi there {2}app /);
  });

  test('doctor names each place and each skipped file', () => {
    const { status, stdout } = vibeReplay(['doctor'], { home });
    expect([status, stdout]).toEqual([0, expect.stringContaining('~/.claude/projects (14 sessions)')]);
    expect(stdout).toMatch(/e31cef2c.*: empty/);
  });

  test('doctor is brief about the assistants that are not there, unless none is', () => {
    const { stdout } = vibeReplay(['doctor'], { home });
    expect(stdout).toMatch(/^Not found\n[\s\S]* {2}codex +~\/.codex\/sessions$/m);
    expect(stdout).not.toContain('CODEX_HOME');
    expect(vibeReplay(['doctor']).stdout).toContain('CODEX_HOME');
  });

  test('an empty list names one place, and leaves the rest to doctor', () => {
    expect(vibeReplay(['list']).stderr).toMatch(/^No sessions found in \S+ or \d+ other places.\n.*doctor.*\n$/);
  });
});

describe('help', () => {
  test('leads with every command, and fits 80 columns', () => {
    const { stdout } = vibeReplay(['--help']);
    const listed = stdout.split('Arguments:')[0].match(/(?<=^ {2})\w+/gm);
    expect(listed.sort()).toEqual(program.commands.map((command) => command.name()).sort());
    for (const text of [stdout, vibeReplay(['export', '--help']).stdout]) expect(text).not.toMatch(/.{81}/);
  });

  test('a mistyped command is named', () => {
    expectRefusal(['serach', 'rounding'], /"serach" is not a command/, {}, 2);
  });
});

describe('export', () => {
  const validate = new Ajv({ strict: false, validateFormats: false }).compile(
    JSON.parse(readFileSync(join(ROOT, 'docs/session.schema.json'), 'utf8')),
  );

  test('every recorded session fits the published schema, and survives a replay and a JSON export', () => {
    const cwd = scratch();
    const ids = listed().map(({ id }) => id);
    const json = (...args) => vibeReplay(['export', ...args, '--format', 'json'], { home, cwd }).stdout;
    const direct = json(...ids);
    const parsed = (lines) =>
      lines
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line));
    const documents = parsed(direct);
    expect(documents.map(({ id }) => id)).toEqual(ids);
    for (const document of documents) expect(validate(document) || validate.errors).toBe(true);
    vibeReplay(['export', ...ids, '--format', 'html', '-o', 'all.html'], { home, cwd });
    writeFileSync(join(cwd, 'all.json'), direct);
    expect(parsed(json('all.html'))).toEqual(documents);
    expect(parsed(json('all.json'))).toEqual(documents);
  });

  test.each(['replay-1.html', 'export-1.json'])('the frozen %s opens whole', (name) => {
    const { stats, ...frozen } = JSON.parse(readFileSync(join(FIXTURES, 'formats/export-1.json'), 'utf8'));
    expect(exported([join(FIXTURES, 'formats', name), '--no-redact'])).toMatchObject({ ...frozen, stats });
  });

  test('the frozen encrypted replay opens whole, with its comment', () => {
    const { events } = JSON.parse(readFileSync(join(FIXTURES, 'formats/export-1.json'), 'utf8'));
    const env = { VIBE_REPLAY_PASSPHRASE: 'frozen fixture' };
    expect(exported([join(FIXTURES, 'formats/replay-1-encrypted.html')], { env })).toMatchObject({
      events,
      comments: [{ step: '1', text: 'Why this first?' }],
    });
  });

  test("the user's prices fill in an unpriced model", () => {
    const usage = { input_tokens: 0, output_tokens: 1_000_000 };
    const cwd = scratch({
      's.jsonl': transcript([user('a'), assistant('b', { message: { id: 'm', model: 'local-llm', usage } })]),
    });
    expect(exported(['s.jsonl'], { cwd }).stats.costUsd).toBeNull();
    const own = scratch({
      '.config/vibe-replay/config.json': '\ufeff{"prices": {"local-llm": {"input": 1, "output": 2}}}',
    });
    expect(exported(['s.jsonl'], { cwd, home: own }).stats.costUsd).toBe(2);
  });

  test('a closed pipe is no error', async () => {
    const child = spawn(process.execPath, [COMMAND, 'export', 'e4d9', '-o', '-'], { env: cleanEnv(home) });
    child.stdout.once('data', () => child.stdout.destroy());
    expect(await once(child, 'exit')).toEqual([0, null]);
  });
});

describe('redaction', () => {
  test('the login and address are nowhere in a shared file, and the command says what it masked', () => {
    const { cwd, stderr } = vibeReplay([edgeFile('identity')]);
    expect(decodedReplay(join(cwd, 'replay.html'))).not.toMatch(/alicewonder|corp\.example/);
    expect(stderr).toContain('Masked 1 e-mail address, 1 home folder and 1 login name. Images are not scanned.');
  });

  test('--no-redact keeps them', () => {
    expect(decodedReplay(join(vibeReplay([edgeFile('identity'), '--no-redact']).cwd, 'replay.html'))).toContain(
      'alice.w@corp.example',
    );
  });

  test('look-alikes are untouched', () => {
    expect(exported([edgeFile('harmless-lookalikes')]).events).toEqual(
      exported([edgeFile('harmless-lookalikes'), '--no-redact']).events,
    );
  });

  test('a secret is masked before a title is cut from it', () => {
    const cwd = scratch({ 's.jsonl': transcript([user(`${'word '.repeat(17)}ghp_${'Zq7'.repeat(12)}`)]) });
    expect(vibeReplay(['s.jsonl'], { cwd }).stderr).not.toContain('ghp_');
    expect(decodedReplay(join(cwd, 'replay.html'))).not.toContain('ghp_Z');
  });
});

describe('bad input', () => {
  test.each([
    [[edgeFile('empty')], /is empty/],
    [[edgeFile('not-a-session')], /is not a session/],
    [[join(ROOT, 'package.json')], /is not a session/],
    [[`${FIXTURES}/codex/`], /holds \d+ sessions/],
    [['missing.jsonl'], /no such file/],
    [['0123'], /No session, file or command/],
    [['01d'], /ambiguous[\s\S]*01d1c0de/],
    [['d3e0', '-o', 'no/such/folder.html'], /Cannot write .* no folder/],
  ])('%j is refused in a line or two, and writes nothing', (args, cause) => expectRefusal(args, cause));

  test.each([0, 2])('a transcript that was saved as one array, indented by %i, is refused as that', (indent) => {
    const records = readFileSync(edgeFile('clean'), 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    const folder = scratch({ 'saved.json': JSON.stringify(records, null, indent) });
    expectRefusal([join(folder, 'saved.json')], /one JSON array/);
  });

  test.each([
    ['--bogus'],
    ['export', '--format', 'pdf'],
    ['list', '--source', 'x'],
    ['list', '--since', 'soon'],
    ['a', 'b'],
    ['--no-redact', 'export'],
    ['-o', ''],
  ])('%s %s is wrong usage', (...args) => expectRefusal(args, /error/, {}, 2));

  test.runIf(process.platform === 'linux')('a full disk is named', () =>
    expectRefusal(['d3e0', '-o', '/dev/full'], /no space left/),
  );

  test('a file over the limit is refused', () => {
    const cwd = scratch({ 's.jsonl': transcript([user('a')]) });
    truncateSync(join(cwd, 's.jsonl'), 2_100_000_000);
    expectRefusal(['s.jsonl'], /over the limit of 2 GB/, { cwd });
  });

  test('a damaged line is named, and the replay still written', () => {
    expect(vibeReplay([edgeFile('broken-middle-line')])).toMatchObject({
      status: 0,
      stderr: expect.stringContaining('Line 3'),
    });
  });

  test('a replay or export that is cut short or too new is named as such', () => {
    const html = readFileSync(join(FIXTURES, 'formats/replay-1.html'), 'utf8');
    const json = readFileSync(join(FIXTURES, 'formats/export-1.json'), 'utf8');
    const cwd = scratch({
      'cut.html': html.slice(0, html.indexOf('0/usage/0')),
      'cut.json': json.slice(0, 900),
      'new.json': json.replace('"version":1', '"version":2'),
    });
    expectRefusal(['export', 'cut.html', '-f', 'json'], /cut short/, { cwd });
    expectRefusal(['cut.json'], /cut short/, { cwd });
    expectRefusal(['new.json'], /newer vibe-replay/, { cwd });
  });

  test('a bad price is named with its field', () => {
    const own = scratch({ '.config/vibe-replay/config.json': '{"prices": {"m": {"input": "1", "output": 2}}}' });
    expectRefusal(['--demo'], /config.json: prices.m.input/, { home: own });
  });
});

describe('output files', () => {
  test('never replace a session', () => {
    const cwd = scratch();
    copyFileSync(edgeFile('clean'), join(cwd, 's.jsonl'));
    expectRefusal(['s.jsonl', '-o', './s.jsonl'], /file being read/, { cwd });
    expectRefusal(['--demo', '-o', 's.jsonl'], /assistant's session/, { cwd });
    expect(readFileSync(join(cwd, 's.jsonl'))).toEqual(readFileSync(edgeFile('clean')));
  });

  test('the default name replaces an earlier replay, but never a foreign file', () => {
    const cwd = scratch({ 'replay.html': '<h1>Mine</h1>' });
    for (const _ of [1, 2]) vibeReplay(['--demo'], { cwd });
    expect(readdirSync(cwd).sort()).toEqual(['replay-2.html', 'replay.html']);
    expect(readFileSync(join(cwd, 'replay.html'), 'utf8')).toBe('<h1>Mine</h1>');
  });

  test('Ctrl-C while writing leaves nothing behind', async () => {
    const calls = Array.from({ length: 4000 }, (_, index) => tool('Bash', { command: 'x' }, `${index} `.repeat(3000)));
    const [source, cwd] = [scratch({ 's.jsonl': transcript([user('a'), ...calls]) }), scratch()];
    const child = spawn(process.execPath, [COMMAND, join(source, 's.jsonl')], {
      cwd,
      env: cleanEnv(home),
      stdio: 'ignore',
    });
    const watcher = watch(cwd, () => {
      watcher.close();
      child.kill('SIGINT');
    });
    expect(await once(child, 'exit')).toEqual([null, 'SIGINT']);
    expect(readdirSync(cwd)).toEqual([]);
  });
});
