// Version 1 as later builds write it, and the entries that 0.1.0 installed. The first files are tested with their features.
import { cpSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { chat, MAIN } from '../packages/archive/src/testing.ts';
import { FIXTURES, removeScratch, scratch, writeFiles } from '../packages/discovery/src/testing.ts';
import { readIndex } from '../packages/export/src/site/index.ts';
import { exported, vibeReplay } from './command.ts';

afterAll(removeScratch);

const frozen = (name) => join(FIXTURES, 'formats', name);

test.each(['replay-1b.html', 'export-1b.json'])('%s opens whole, with its shell edit and its notice', (name) => {
  const text = readFileSync(frozen('export-1b.json'), 'utf8');
  // These are worked out anew.
  const stored = JSON.parse(text, (key, value) => (/^(?:stats|overview|actions)$/.test(key) ? undefined : value));
  const session = exported([frozen(name), '--no-redact']);
  expect(session).toMatchObject(stored);
  expect(session).toMatchObject({
    events: expect.arrayContaining([expect.objectContaining({ kind: 'automated' })]),
    changes: [{ path: '/srv/shop/tax.js', knownBy: 'command' }],
    overview: { checks: [{ verdict: 'passed' }], commits: [{ sha: '1a2b3c4' }] },
  });
});

test('a site’s index keeps its counts of tasks and of what is worth a look', () => {
  expect(readIndex(readFileSync(frozen('site-1b.html'), 'utf8'), 'index.html', '')).toMatchObject([
    { about: { title: 'Add the tax table to the shop', tasks: 1, attention: 1 } },
  ]);
});

test('the hooks and MCP entries of 0.1.0 are known as ours, and removed', () => {
  const home = scratch();
  cpSync(frozen('entries-1'), home, { recursive: true });
  const ours = () =>
    ['.claude/settings.json', '.claude.json', '.cursor/hooks.json', '.cursor/mcp.json'].filter((name) =>
      readFileSync(join(home, name), 'utf8').includes('vibe-replay'),
    );
  expect(ours()).toHaveLength(4);
  for (const command of ['hooks', 'mcp']) expect(vibeReplay([command, 'uninstall'], { home }).status).toBe(0);
  expect(ours()).toEqual([]);
});

test('an encrypted review opens with its passphrase, and with no other', () => {
  const review = (name, passphrase) =>
    vibeReplay(['review', frozen(name), '--json'], { env: { VIBE_REPLAY_PASSPHRASE: passphrase } });
  const { files, commits, sessions } = JSON.parse(review('review-1.html', '').stdout);
  expect(JSON.parse(review('review-1-encrypted.html', 'correct horse battery staple').stdout)).toMatchObject({
    files,
    commits,
    sessions,
  });
  expect(review('review-1-encrypted.html', 'another passphrase')).toMatchObject({ status: 1, stdout: '' });
});

test.each(['machine-1.json', 'machine-1b.json'])(
  '%s still names this machine’s folder, and tells of a lost archive',
  (name) => {
    const home = scratch({ [MAIN]: chat('a', 'b'), '.config/vibe-replay/config.json': '{"archive":"~/disk/archive"}' });
    writeFiles(home, {
      '.local/share/vibe-replay/machine.json': readFileSync(frozen(name), 'utf8').replace('/home/dev', home),
    });
    cpSync(frozen('archive-1'), join(home, 'away/archive'), { recursive: true });
    expect(vibeReplay(['archive'], { home })).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('is missing'),
    });
    renameSync(join(home, 'away'), join(home, 'disk'));
    expect(vibeReplay(['archive'], { home }).status).toBe(0);
    expect(readdirSync(join(home, 'disk/archive'))).toEqual(['laptop-0a1b2c3d']);
  },
);
