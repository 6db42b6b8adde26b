import { execFile, spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import {
  appendFileSync,
  existsSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  utimesSync,
} from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, expect, test } from 'vitest';
import { chat, MAIN, SIDE, spoken } from '../packages/archive/src/testing.ts';
import { removeScratch, SESSION_ID, scratch, writeFiles } from '../packages/discovery/src/testing.ts';
import { ANSWER, resume, runClient, textOf } from './client.ts';
import { COMMAND, cleanEnv, decodedReplay, edgeFile, filesIn, recordedHome, vibeReplay } from './command.ts';
import { killedBeforePlacing } from './interrupt.ts';

afterAll(removeScratch);

const ARCHIVE = '.local/share/vibe-replay/archive';
const DEMO = 'd3e0a7c1-5b42-4f6e-9a18-2c7b90e4f001';

function run(args, options) {
  const result = vibeReplay(args, options);
  expect(result.status, result.stderr).toBe(0);
  return result;
}
const json = (args, home) => JSON.parse(run([...args, '--json'], { home }).stdout);
const remove = (home, path = '.claude') => rmSync(join(home, path), { recursive: true });
const namesIn = (home) =>
  existsSync(join(home, ARCHIVE)) ? readdirSync(join(home, ARCHIVE), { recursive: true }) : [];

test('every recorded session lists, exports and replays identically once deleted', () => {
  const home = recordedHome();
  const listed = () => json(['list'], home);
  const before = listed();
  const outputs = () => [
    run(['export', ...before.map(({ id }) => id), '-f', 'json', '--with-files', '--no-redact'], { home }).stdout,
    decodedReplay(join(run([DEMO], { home }).cwd, 'replay.html')),
  ];
  const live = outputs();
  expect(run(['archive'], { home }).stderr).toContain('unredacted and private');
  remove(home);
  expect(outputs()).toEqual(live);
  expect(listed()).toEqual(before.map((row) => ({ ...row, archived: true, path: expect.stringContaining(ARCHIVE) })));
  expect(run(['list'], { home }).stdout).toContain('Claude Code (archived)');
});

test('the real client resumes its own session after it was deleted and restored', async () => {
  const where = { home: scratch(), cwd: realpathSync(scratch()) };
  await runClient(['-p', 'Remember the heron.', '--session-id', SESSION_ID], where);
  run(['archive'], where);
  remove(where.home, '.claude/projects');
  await expect(resume(SESSION_ID, where)).rejects.toThrow();
  const { stdout } = run(['archive', 'restore', SESSION_ID.slice(0, 8)], { home: where.home });
  expect(stdout).toBe(`cd ${where.cwd} && claude --resume ${SESSION_ID}\n`);
  expect(textOf(await resume(SESSION_ID, where))).toMatch(new RegExp(`Remember the heron[^]*${ANSWER}`));
  expect(json(['archive'], where.home).counts.updated).toBe(1);
}, 120_000);

test('the real client resumes a recorded session on another machine, in another checkout', async () => {
  const [folder, where] = [scratch(), { home: scratch(), cwd: realpathSync(scratch()) }];
  run(['archive', DEMO, '--to', folder], { home: recordedHome() });
  run(['archive', 'restore', DEMO, '--from', folder, '--cwd', '.'], where);
  expect(JSON.stringify(await resume(DEMO, where))).toContain('WELCOME10');
}, 120_000);

test('restore puts back every byte, with fresh times, under the current folder', () => {
  const [home, other] = [recordedHome(), scratch()];
  const original = filesIn(join(home, '.claude'));
  for (const name of Object.keys(original)) utimesSync(join(home, '.claude', name), 1e9, 1e9);
  run(['archive', DEMO], { home });
  run(['archive', 'restore', 'latest'], { home, env: { CLAUDE_CONFIG_DIR: other } });
  const own = Object.entries(original).filter(([name]) => name.includes(DEMO));
  expect(own.length).toBeGreaterThan(1);
  expect(filesIn(other)).toEqual(Object.fromEntries(own));
  for (const [name] of own) expect(statSync(join(other, name)).mtimeMs).toBeGreaterThan(1.1e12);
});

test('restore overwrites no file that differs', () => {
  const home = scratch({ [MAIN]: chat('a', 'b'), [SIDE]: 'side' });
  run(['archive'], { home });
  appendFileSync(join(home, MAIN), '{}\n');
  remove(home, SIDE);
  const before = filesIn(join(home, '.claude'));
  const refused = vibeReplay(['archive', 'restore', SESSION_ID], { home });
  expect(refused).toMatchObject({ status: 1, stdout: '', stderr: expect.stringContaining('differs') });
  expect(filesIn(join(home, '.claude'))).toEqual(before);

  remove(home, MAIN);
  writeFiles(home, { [SIDE]: 'edited' });
  expect(json(['archive', 'restore', SESSION_ID], home)).toMatchObject({
    written: [join(home, MAIN)],
    differing: [join(home, SIDE)],
  });
  expect(readFileSync(join(home, SIDE), 'utf8')).toBe('edited');
});

test('wrong requests fail with their cause', () => {
  const home = scratch({ '.cursor/projects/p/agent-transcripts/chat.txt': 'user:\nHello\n', file: '' });
  run(['archive'], { home });
  const replay = join(run([edgeFile('clean')], { home }).cwd, 'replay.html');
  for (const [args, status, cause] of [
    [['restore', 'chat'], 1, '--install'],
    [['restore', 'nothing'], 1, 'holds no session'],
    [['restore'], 2, 'SESSION'],
    [['--to', 'x', 'restore', 'chat'], 2, '--to'],
    [['--to', join(home, 'file')], 1, 'Cannot write in'],
    [[replay], 1, 'is a replay'],
  ])
    expect(vibeReplay(['archive', ...args], { home })).toMatchObject({
      status,
      stderr: expect.stringContaining(cause),
    });
  writeFiles(home, { '.config/vibe-replay/config.json': '{"archive": 1}' });
  expect(vibeReplay(['archive'], { home })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('config.json'),
  });
});

test('doctor counts what will soon expire, until the archive has all of it', () => {
  const home = scratch({ [MAIN]: chat('a', 'b'), '.claude/file-history/x/backup': '12345' });
  const age = (days) => utimesSync(join(home, MAIN), new Date(), new Date(Date.now() - days * 86_400_000));
  const claude = () => json(['doctor'], home).sources[0];
  age(20);
  expect(claude()).toMatchObject({ expiring: 0, retentionDays: 30, bytes: statSync(join(home, MAIN)).size + 5 });
  writeFiles(home, { '.claude/settings.json': '{"cleanupPeriodDays":25}' });
  expect(run(['doctor'], { home }).stdout).toContain('1 session not archived will expire');
  run(['archive'], { home });
  const bytes = Object.values(filesIn(join(home, ARCHIVE))).join('').length;
  expect(json(['doctor'], home).archive).toMatchObject({ path: join(home, ARCHIVE), sessions: 1, bytes });
  expect(claude().expiring).toBe(0);
  writeFiles(home, { [MAIN]: chat('a', 'b', 'c') });
  age(20);
  expect(claude().expiring).toBe(1);
});

/** A home whose archived session has since grown, and gained a large side file. */
function grown() {
  const home = scratch({ [MAIN]: chat('a', 'b') });
  run(['archive'], { home });
  return writeFiles(home, { [MAIN]: chat('a', 'b', 'c'), [SIDE]: randomBytes(30_000_000) });
}

/** What another machine would read from this home's archive. */
const spokenInArchive = (home) =>
  spoken(scratch({ '.config/vibe-replay/config.json': JSON.stringify({ archive: join(home, ARCHIVE) }) }));

test('a killed run leaves the earlier copy whole, and two runs at once finish its work', async () => {
  const home = grown();
  const env = { ...cleanEnv(home), ...killedBeforePlacing('.gz') };
  expect(spawnSync(process.execPath, [COMMAND, 'archive'], { env }).signal).toBe('SIGKILL');
  expect(namesIn(home).filter((name) => name.endsWith('.tmp'))).toHaveLength(1);
  expect(await spokenInArchive(home)).toEqual(['a', 'b']);
  const again = () => promisify(execFile)(process.execPath, [COMMAND, 'archive'], { env: cleanEnv(home) });
  await Promise.all([again(), again()]);
  expect(await spokenInArchive(home)).toEqual(['a', 'b', 'c']);
  expect(namesIn(home).filter((name) => /\.(?:gz|tmp)$/.test(name))).toHaveLength(2);
}, 60_000);

test('a write that runs out of room fails, and leaves the earlier copy whole', async () => {
  const home = grown();
  const limited = ['-c', 'ulimit -f 1000; exec "$@"', 'sh', process.execPath, COMMAND, 'archive'];
  const result = spawnSync('sh', limited, { env: cleanEnv(home), encoding: 'utf8' });
  expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining('Cannot write') });
  expect(await spokenInArchive(home)).toEqual(['a', 'b']);
  expect(namesIn(home).filter((name) => name.endsWith('.tmp'))).toEqual([]);
});
