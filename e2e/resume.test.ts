import { readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import {
  assistant,
  FIXTURES,
  PIXEL,
  removeScratch,
  scratch,
  tool,
  transcript,
  user,
} from '../packages/discovery/src/testing.ts';
import { random } from '../packages/privacy/src/testing.ts';
import { ANSWER, blocksOf, PROBE, resume, textOf } from './client.ts';
import { edgeFile, exported, recordedHome, vibeReplay } from './command.ts';

afterAll(removeScratch);

const fileOf = (records, shared) => join(scratch({ 's.jsonl': transcript(records, shared) }), 's.jsonl');
const linesOf = (text) =>
  text
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
const spoken = ({ events }) =>
  events.filter(({ type }) => type === 'prompt' || type === 'reply').map(({ type, text }) => [type, text]);

function install(args, { home = recordedHome(), cwd = realpathSync(scratch()) } = {}) {
  const run = vibeReplay(['export', ...args, '--format', 'claude-jsonl', '--install', '--cwd', cwd], { home });
  expect(run.status, run.stderr).toBe(0);
  const id = run.stdout.trim().split(' ').at(-1);
  const projects = join(home, '.claude/projects');
  const path = join(
    projects,
    readdirSync(projects, { recursive: true }).find((name) => name.endsWith(`${id}.jsonl`)),
  );
  return { ...run, home, cwd, id, path, records: linesOf(readFileSync(path, 'utf8')) };
}

/** Resumes in the real client, and checks that all the text after the last boundary reaches the model in order. */
async function expectToResume({ id, home, cwd, records }) {
  const sent = await resume(id, { home, cwd });
  expect(sent[0].role).toBe('user');
  for (const block of sent.flatMap(blocksOf))
    expect(block.type === 'image' || (block.type === 'text' && !!block.text.trim() && block.text.isWellFormed())).toBe(
      true,
    );
  const live = records.slice(records.findLastIndex(({ subtype }) => subtype === 'compact_boundary') + 1);
  let rest = textOf(sent);
  for (const { text = '' } of live.flatMap(({ message }) => (message ? blocksOf(message) : []))) {
    expect(rest).toContain(text.trim());
    rest = rest.slice(rest.indexOf(text.trim()) + text.trim().length);
  }
  return sent;
}

describe('in the real client', () => {
  const recorded = JSON.parse(readFileSync(join(FIXTURES, 'claude-code/expected.json'), 'utf8')).map(({ id }) => id);

  test.each(recorded)('the copy of %s resumes in full', async (id) => {
    const sent = await expectToResume(install([id]));
    for (const [, text] of spoken(exported([id], { home: recordedHome() })))
      expect(textOf(sent)).toContain(text.trim());
  });

  test('a copy resumes in a folder with an awkward or very long name', async () => {
    const name = `my app_1.0 😀 'é' ${'x'.repeat(200)}`;
    const cwd = join(realpathSync(scratch({ [`${name}/file`]: '' })), name);
    const copy = install([edgeFile('clean')], { cwd });
    await expectToResume(copy);
    // The client wrote to our file, so it gives that folder the same name.
    expect(readFileSync(copy.path, 'utf8')).toContain(PROBE);
    expect(readdirSync(join(copy.home, '.claude/projects')).length).toBe(2);
    expect(copy.stdout).toBe(`cd '${cwd.replaceAll("'", "'\\''")}' && claude --resume ${copy.id}\n`);
  });

  test('images, a missing first prompt, an unanswered call and half an emoji break no rule', async () => {
    const image = { type: 'image', source: { type: 'base64', media_type: 'image/png', data: PIXEL } };
    const file = fileOf([
      assistant('Half \ud83d'),
      user([image]),
      tool('Read', { file_path: '/srv/app/a.png' }, [image]),
      tool('Bash', { command: 'sleep 9' })[0],
    ]);
    const sent = await expectToResume(install([file]));
    expect(sent.flatMap(blocksOf).filter(({ type }) => type === 'image').length).toBe(2);
  });

  test('a history too large for the context stays in the file, behind a digest', async () => {
    const turns = Array.from({ length: 60 }, (_, n) => [
      user(`Request ${n}.`),
      ...tool('Bash', { command: `make ${n}` }, `output ${n} `.repeat(2000)),
      assistant(`Done ${n}.`),
    ]);
    const file = fileOf(turns.flat());
    const copy = install([file]);
    const text = textOf(await expectToResume(copy));
    expect(text.length).toBeLessThan(300_000);
    expect(text).toContain('User: Request 0.');
    expect(text).not.toContain('output 0 ');
    expect(text).toContain('output 59 ');
    expect(spoken(exported([copy.path]))).toEqual([...spoken(exported([file])), ['prompt', PROBE], ['reply', ANSWER]]);
  });

  test('installing again replaces nothing: not the original, nor a copy that was continued', async () => {
    const first = install(['d3e0']);
    expect(install(['d3e0'], first).id).toBe(first.id);
    await resume(first.id, first);
    const continued = readFileSync(first.path, 'utf8');
    expect(install(['d3e0'], first).id).not.toBe(first.id);
    expect(readFileSync(first.path, 'utf8')).toBe(continued);
    expect(exported(['d3e0'], first).stats.toolCalls).toBe(29);
  });
});

describe('export --format claude-jsonl', () => {
  test('a replay turned into JSONL and read back has the same prompts and replies', () => {
    const replay = join(vibeReplay(['--demo']).cwd, 'replay.html');
    const { cwd } = vibeReplay(['export', replay, '-o', 'copy.jsonl']);
    expect(spoken(exported([replay])).length).toBeGreaterThan(10);
    expect(spoken(exported([join(cwd, 'copy.jsonl')]))).toEqual(spoken(exported([replay])));
  });

  test('times are true and strictly increase, in a file whose own time is now', () => {
    const { records, path, home } = install(['d3e0']);
    const times = records.filter(({ uuid }) => uuid).map(({ timestamp }) => timestamp);
    expect([...new Set(times)].sort()).toEqual(times);
    const prompts = exported(['d3e0'], { home }).events.filter(({ type }) => type === 'prompt');
    expect(records.filter(({ origin }) => origin).map(({ timestamp }) => timestamp)).toEqual(
      prompts.map(({ time }) => time),
    );
    expect(statSync(path).mtimeMs).toBeGreaterThan(Date.now() - 3_600_000);
  });

  test('secrets are masked, and the project stays a real path', () => {
    const token = `ghp_${random(36)}`;
    const file = fileOf([user(`Use ${token}`), tool('Bash', { command: 'cat /home/alicewonder/app/.env' }, token)], {
      cwd: '/home/alicewonder/app',
    });
    const { stdout } = vibeReplay(['export', file, '-f', 'claude-jsonl']);
    expect(stdout).not.toContain(token);
    expect(linesOf(stdout)[1].cwd).toBe('/home/alicewonder/app');
    expect(stdout).toContain('cat /home/alicewonder/app/.env');
    const moved = vibeReplay(['export', file, '-f', 'claude-jsonl', '--cwd', '/srv/other']).stdout;
    expect(moved).toContain('cat /srv/other/.env');
    expect(moved).not.toContain('alicewonder');
  });

  test('--steps forks at a step, with no trace of what followed', () => {
    const { records } = install([
      fileOf([user('One'), assistant('Two'), user('Three'), assistant('Four')]),
      '--steps',
      '1-2',
    ]);
    expect(records.flatMap(({ message }) => (message ? textOf([message]) : []))).toEqual(['One', 'Two']);
    expect(JSON.stringify(records)).not.toMatch(/Three|Four/);
  });

  test('a session from a file comes with a warning before it is installed, and one of your own without', () => {
    expect(install([edgeFile('clean')]).stderr).toMatch(/access to your files[\s\S]*Installed/);
    expect(install(['d3e0']).stderr).not.toContain('access to your files');
  });

  test.each([
    [['--install', '-o', 'x.jsonl'], 2, /either --install or -o/],
    [['--install', '-f', 'json'], 2, /go with --format claude-jsonl/],
    [['--install', '--cwd', 'nowhere'], 1, /no folder nowhere/],
  ])('%s is refused', (args, status, message) => {
    expect(vibeReplay(['export', '--demo', ...args])).toMatchObject({ status, stderr: expect.stringMatching(message) });
  });
});
