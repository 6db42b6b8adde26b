import { cpSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import {
  assistant,
  FIXTURES,
  removeScratch,
  scratch,
  transcript,
  user,
  writeFiles,
} from '../packages/discovery/src/testing.ts';
import { sessionFiles, uuid } from '../packages/history/src/testing.ts';
import { random } from '../packages/privacy/src/testing.ts';
import { vibeReplay } from './command.ts';

afterAll(removeScratch);

const paid = (id) =>
  assistant('Done', {
    message: { id: `msg_${id}_0123456789abcdef`, model: 'claude-opus-4-5', usage: { input_tokens: 1e6 } },
  });
const chat = (word, ...more) => [user(`About ${word}`), paid(word), ...more];
const homeOf = (number, records) => scratch(sessionFiles([records], number));

function at(home) {
  const run = (...args) => vibeReplay(args, { home });
  const json = (...args) => JSON.parse(run(...args, '--json').stdout);
  return {
    run,
    json,
    hosts: (...args) =>
      json('list', ...args)
        .map(({ id, host }) => [Number.parseInt(id, 10), host])
        .sort(),
  };
}

test('a copied home’s sessions carry its label, and one that is in both counts once', () => {
  const laptop = scratch(sessionFiles([chat('otters'), chat('beavers')]));
  const { run, json, hosts } = at(homeOf(1, chat('otters')));
  const root = ['--root', `laptop=${laptop}`];
  expect(hosts(...root)).toEqual([
    [1, null],
    [2, 'laptop'],
  ]);
  expect(run('list', ...root).stdout).toContain('Claude Code (laptop)');
  expect(json('stats', '--by', 'host', ...root).groups.map(({ key, costUsd }) => [key, costUsd])).toEqual([
    ['laptop', 5],
    ['local', 5],
  ]);
  const [hit] = json('search', 'beavers', ...root);
  expect(run(...hit.open.split(' ').slice(1)).status).toBe(0);
  expect(run(...hit.resume.split(' ').slice(1)).stderr).toContain('access to your files');
});

test('the copy that went on further is the one that is listed', () => {
  const laptop = homeOf(1, chat('otters', user('And then')));
  expect(at(homeOf(1, chat('otters'))).hosts('--root', `laptop=${laptop}`)).toEqual([[1, 'laptop']]);
});

test.each([['Library/Application Support'], ['AppData/Roaming']])(
  'a home with %s is searched in its own system’s folders',
  (settings) => {
    const copied = scratch();
    cpSync(join(FIXTURES, 'copilot/home/.config'), join(copied, settings), { recursive: true });
    expect(
      at(scratch())
        .json('list', '--root', copied)
        .map(({ source }) => source),
    ).toEqual(['copilot', 'copilot', 'copilot']);
  },
);

test('a team’s folder of replays is listed, counted and searched as it was redacted', () => {
  const [team, token] = [scratch({ 'notes.html': '<p>Hello', 'data.json': '{}' }), `ghp_${random(36)}`];
  mkdirSync(join(team, 'ann'));
  const ann = at(scratch(sessionFiles([chat('otters', user(`Use ${token}`)), chat('beavers')])));
  ann.run('export', '--format', 'site', '-o', join(team, 'ann'));
  ann.run('export', uuid(1), '--steps', '1', '-o', join(team, 'a-part.html'));
  vibeReplay(['--demo', '--encrypt', '-o', join(team, 'locked.html')], {
    env: { VIBE_REPLAY_PASSPHRASE: 'correct horse battery' },
  });
  const { run, json, hosts } = at(
    scratch({
      '.config/vibe-replay/config.json': JSON.stringify({ roots: [`team=${team}`] }),
      ...sessionFiles([chat('beavers')], 2),
    }),
  );
  expect(hosts()).toEqual([
    [1, 'team'],
    [2, null],
  ]);
  expect(json('stats').totals).toMatchObject({ sessions: 2, costUsd: 10 });
  expect(json('search', 'use')).toMatchObject([{ excerpt: 'Use [masked:secret]' }]);
  expect(run('doctor').stdout).toMatch(/Root team \(replays\)[\s\S]*locked.html: encrypted/);
  expect(json('archive').sessions.length).toBe(1);
});

test('an archive that two machines wrote is a root, and its sessions outlive both', () => {
  const synced = scratch();
  for (const number of [1, 2]) {
    const home = scratch({ ...sessionFiles([chat('shared')], 9), ...sessionFiles([chat(`word${number}`)], number) });
    at(home).run('archive', '--to', synced);
    rmSync(home, { recursive: true });
  }
  const { json, hosts } = at(scratch());
  expect(hosts('--root', `mine=${synced}`)).toEqual([
    [1, 'mine'],
    [2, 'mine'],
    [9, 'mine'],
  ]);
  expect(json('search', 'word2', '--root', synced).length).toBe(1);
});

test('a root that is not there is an error as a flag, and a warning in the config file', () => {
  const home = homeOf(1, chat('otters'));
  expect(at(home).run('list', '--root', 'x=/no/such')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('no folder /no/such'),
  });
  writeFiles(home, { '.config/vibe-replay/config.json': '{"roots": ["/no/such"]}' });
  expect(at(home).run('list')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('otters'),
    stderr: expect.stringContaining('/no/such'),
  });
});

test('in a team that shares one folder, each exports only their own sessions, again and again', () => {
  const team = scratch();
  const config = { '.config/vibe-replay/config.json': JSON.stringify({ roots: [`team=${team}`] }) };
  const people = ['ann', 'bo'].map((name, index) => ({
    folder: join(team, name),
    ...at(scratch({ ...config, ...sessionFiles([chat(name)], index + 1) })),
  }));
  for (const { run, folder } of [...people, ...people]) {
    expect(run('export', '--format', 'site', '--limit', '1', '-o', folder).status).toBe(0);
    expect(run('export', '--format', 'site', '-o', folder).stderr).toContain('lists 1.');
  }
  const [{ run, folder }, bo] = people;
  expect(run('export', '--format', 'otlp').stderr).toContain('of 1 session');
  expect(run('export', '--format', 'otlp', '--root', bo.folder).stderr).toContain('of 2 sessions');
  expect(run('export', '--format', 'site', '-o', folder, '--root', bo.folder).stderr).toContain('lists 2.');
  expect(run('export', '--format', 'site', '-o', folder, '--root', folder).status).toBe(0);
});

test('a folder of raw files can be listed, opened and counted, and two conversations with one id are both there', () => {
  const [first, second] = ['otters', 'sea lions'].map((word, index) =>
    transcript(chat(word), { sessionId: uuid(1) }, `s${index}-`),
  );
  const folder = scratch({ 'a/one.txt': first, 'b/copy': first, 'b/two.jsonl': second });
  const { run, json } = at(scratch());
  const listed = json('list', folder);
  expect(listed.map(({ title }) => title).sort()).toEqual(['About otters', 'About sea lions']);
  for (const { id, title } of listed) {
    expect(run('export', folder, '--session', id, '--format', 'json', '-o', '-').stdout).toContain(title);
    expect(run('export', id, '--root', folder, '--format', 'json', '-o', '-').stdout).toContain(title);
  }
  expect(json('stats', '--root', folder).totals).toMatchObject({ sessions: 2, costUsd: 10, lowerBound: false });
  expect(json('search', 'about', '--root', folder)).toHaveLength(2);
});

test('what is not read makes totals a lower bound, and doctor names it', () => {
  const home = scratch(sessionFiles([chat('otters')]));
  const { run, json } = at(home);
  expect(json('stats').totals.lowerBound).toBe(false);
  writeFiles(home, { '.claude/projects/p/torn.jsonl': '{"type":"user","mess' });
  expect(json('stats').totals).toMatchObject({ costUsd: 5, lowerBound: true, unread: 1 });
  expect(run('doctor').stdout).toMatch(/failed +\S+torn.jsonl: it is damaged: line 1/);
  writeFiles(home, { '.claude/projects/p/torn.jsonl': transcript([user('Hi'), '{"type":"assis', paid('hi')]) });
  expect(json('stats').totals).toMatchObject({ costUsd: 10, lowerBound: true, unread: 0 });
  expect(run('doctor').stdout).toMatch(/partial +\S+torn.jsonl: .*Line 2/);
});

test('doctor does not call a sub-agent skipped', () => {
  const home = scratch();
  cpSync(join(FIXTURES, 'codex/home'), home, { recursive: true });
  expect(at(home).run('doctor').stdout).not.toContain('skipped');
});
