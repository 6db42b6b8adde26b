// Version 1 as later builds write it, and the entries that 0.1.0 installed. The first files are tested with their features.
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { FIXTURES, removeScratch, scratch } from '../packages/discovery/src/testing.ts';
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
