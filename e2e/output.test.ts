import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, linkSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import {
  assistant,
  removeScratch,
  SESSION_ID,
  scratch,
  tool,
  transcript,
  user,
  writeFiles,
} from '../packages/discovery/src/testing.ts';
import { COMMAND, cleanEnv, decodedReplay, exported, vibeReplay } from './command.ts';

afterAll(removeScratch);

const RECORD = `.claude/projects/p/${SESSION_ID}.jsonl`;
const FILE = '/srv/app/a.txt';
const edit = (from, to, more?) => tool('Edit', { file_path: FILE, old_string: from, new_string: to }, 'Updated', more);

function setUp(records = [user('First'), assistant('One'), user('Second'), assistant('Two')], files = {}) {
  const home = scratch({ [RECORD]: transcript(records), ...files });
  const place = { home, cwd: scratch(), env: { VIBE_REPLAY_PASSPHRASE: 'a long passphrase' } };
  const run = (line) => vibeReplay(line.split(' '), place);
  const read = (name) => readFileSync(join(place.cwd, name), 'utf8');
  const json = (line) => exported(line.split(' '), place);
  const review = (name, text, flags = '') => {
    const session = json('latest');
    const { id: event, step } = session.events[3];
    const comment = { id: text, event, step, replyTo: null, author: 'Kim', time: '2026-01-02T00:00:00.000Z', text };
    writeFiles(place.cwd, { 'review.json': JSON.stringify({ ...session, comments: [comment] }) });
    expect(run(`export review.json -o ${name}${flags}`).status).toBe(0);
  };
  return { ...place, run, read, json, review, comments: (name) => json(name).comments.map(({ text }) => text) };
}

test.each([
  ['a.html', ''],
  ['a.json', ''],
  ['a.html', ' --encrypt'],
])('comments in %s%s are carried over, or nothing is written', (name, flags) => {
  const { cwd, run, read, review, comments } = setUp();
  review(name, 'Why?', flags);
  symlinkSync(name, join(cwd, 'link'));
  const before = read(name);
  for (const line of [
    `export --demo${flags}`,
    `export latest --steps 1-2${flags}`,
    'export latest -f markdown',
    'export latest -f otlp',
  ])
    expect(run(`${line} -o link`)).toMatchObject({ status: 1, stderr: expect.stringContaining('comment') });
  expect(read(name)).toBe(before);
  expect(run(`export latest -o ${name}${flags}`).status).toBe(0);
  expect(comments(name)).toEqual(['Why?']);
});

test('copies merge in place, unless the file would lose steps', () => {
  const { run, review, comments } = setUp();
  review('a.html', 'A');
  review('b.html', 'B');
  expect(run('export a.html b.html --steps 3-4 -o a.html').status).toBe(1);
  expect(run('export a.html b.html -o a.html').status).toBe(0);
  expect(comments('a.html').sort()).toEqual(['A', 'B']);
});

test('what is encrypted stays so without --decrypt', () => {
  const { run, read, review } = setUp();
  review('a.html', 'A', ' --encrypt');
  expect(run('export latest -o a.html').stderr).toContain('--decrypt');
  run('export a.html -o b.html');
  run('export a.html -o c.html --decrypt');
  expect(['b.html', 'c.html'].map((name) => read(name).includes('<meta name="vibe-replay-lock"'))).toEqual([
    true,
    false,
  ]);
});

test.each([
  '.codex/config.toml',
  '.claude.json',
  '.claude/file-history/s/f@v1',
  '.local/share/opencode/opencode.db-wal',
  'own/config.json',
  'own/data/links.json',
  'own/data/archive/m/s/session.json',
])('%s is never replaced', (name) => {
  const { home, cwd } = setUp(undefined, { [name]: '{}' });
  symlinkSync(join(home, name), join(cwd, 'soft'));
  linkSync(join(home, name), join(cwd, 'hard'));
  const place = { home, cwd, env: { VIBE_REPLAY_HOME: join(home, 'own') } };
  for (const output of [join(home, name), 'soft'])
    expect(vibeReplay(['export', '--demo', '-f', 'summary', '-o', output], place).status).toBe(1);
  vibeReplay(['export', '--demo', '-o', 'hard'], place);
  expect(readFileSync(join(home, name), 'utf8')).toBe('{}');
});

test('the default name spares a replay whose session is gone', () => {
  const { home, cwd, run, json } = setUp();
  for (const line of ['export latest', 'export --demo', 'export latest']) run(line);
  expect(existsSync(join(cwd, 'replay-2.html'))).toBe(false);
  rmSync(join(home, RECORD));
  run('export --demo');
  expect(json('replay.html').id).toBe(SESSION_ID);
});

test('restore replaces other content only with --force, and keeps a script executable', () => {
  const { cwd, run, read } = setUp([user('Go'), tool('Write', { file_path: FILE, content: 'old\n' })]);
  writeFileSync(join(cwd, 'a'), 'new work\n');
  chmodSync(join(cwd, 'a'), 0o755);
  expect([run('restore latest a.txt -o a').status, read('a')]).toEqual([1, 'new work\n']);
  expect([run('restore latest a.txt -o a --force').status, read('a')]).toEqual([0, 'old\n']);
  expect(run('restore latest a.txt -o a').status).toBe(0);
  if (process.platform !== 'win32') expect(statSync(join(cwd, 'a')).mode & 0o777).toBe(0o700);
});

test.each([
  ['Latin-1', Buffer.from('a=1\ncafé\n', 'latin1'), undefined],
  ['UTF-16', Buffer.from('\uFEFFa=1\n', 'utf16le'), 'a=1\n'],
  ['binary', Buffer.from([97, 61, 49, 0, 255, 254]), undefined],
  ['mixed endings', Buffer.from('a=1\r\nb\nc'), 'a=1\nb\nc'],
  ['an unrecorded byte-order mark', Buffer.from('\uFEFFa=1\n'), 'a=1\n'],
])('restore gives the bytes of a backup in %s, and refuses to guess the edited file', (_, bytes, originalFile) => {
  const snapshot = { trackedFileBackups: { 'a.txt': { version: 1, backupFileName: 'f@v1' } } };
  const { home, run } = setUp(
    [user('Go'), edit('a=1', 'a=2', { toolUseResult: { originalFile } }), { type: 'file-history-snapshot', snapshot }],
    { [`.claude/file-history/${SESSION_ID}/f@v1`]: bytes },
  );
  const args = [COMMAND, 'restore', 'latest', 'a.txt', '--step', '0'];
  expect(spawnSync(process.execPath, args, { env: cleanEnv(home) }).stdout).toEqual(bytes);
  expect(run('restore latest a.txt')).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringContaining('exactly'),
  });
});

test('restore refuses a file that is known only from a read', () => {
  const file = { content: 'a=1', startLine: 1, numLines: 1, totalLines: 1 };
  const read = tool('Read', { file_path: FILE }, '1\ta=1', { toolUseResult: { type: 'text', file } });
  expect(setUp([user('Go'), read, edit('a=1', 'a=2')]).run('restore latest a.txt').stderr).toContain('line endings');
});

test.each(['--steps 1-4', '--turns 1'])('%s keeps the start whole, with nothing of later work', (range) => {
  const { cwd, run, json } = setUp([
    { type: 'custom-title', customTitle: 'Named', sessionId: SESSION_ID },
    user('Go'),
    tool('Write', { file_path: FILE, content: 'one\ntwo\n' }, 'Created', { toolUseResult: { type: 'create' } }),
    edit('one', 'uno'),
    tool('Edit', { file_path: FILE, old_string: 'six', new_string: '6' }, 'Not found', { is_error: true }),
    user('More'),
    edit('two', 'one\nLATER-WORK'),
  ]);
  const start = json(`latest ${range}`);
  expect(start.events.slice(0, 4)).toEqual(json('latest').events.slice(0, 4));
  expect(start).toMatchObject({ title: 'Named', changes: [{ status: 'created', added: 2, removed: 0 }] });
  run(`export latest ${range} --with-files`);
  expect(decodedReplay(join(cwd, 'replay.html'))).not.toContain('LATER-WORK');
  expect(run('restore replay.html a.txt').stdout).toBe('uno\ntwo\n');
});

test('a JSON export reads back in any key order, indentation and time zone', () => {
  const { cwd, json } = setUp();
  const session = json('latest');
  const inIndia = (time) => new Date(Date.parse(time) + 5.5 * 3_600_000).toISOString().replace('Z', '+05:30');
  const text = JSON.stringify(Object.fromEntries(Object.entries(session).reverse()), null, 2);
  writeFiles(cwd, { 'a.json': text.replace(/2026-[\d:.T-]+Z/g, inIndia) });
  writeFiles(cwd, { 'b.json': text.replace(/(2026-[\d-]+)T([\d:.]+)Z/g, '$1 $2+0000') });
  for (const name of ['a.json', 'b.json']) expect(json(name)).toEqual(session);
});
