import { chmodSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { removeScratch, scratch, writeFiles } from '../packages/discovery/src/testing.ts';
import { code, World } from '../packages/history/src/links/testing.ts';
import { vibeReplay } from './command.ts';

afterAll(removeScratch);

function shop() {
  const world = new World();
  world.session('Add the tax table').append('tax.js', code('tax')).commit('Add tax');
  return { home: world.home, cwd: world.root };
}

const modeOf = (path) => statSync(path).mode & 0o777;

describe.skipIf(process.platform === 'win32')('modes', () => {
  function replacing(args) {
    const path = join(scratch({ out: 'old' }), 'out');
    chmodSync(path, 0o644);
    expect(vibeReplay([...args, '-o', path], shop()).status).toBe(0);
    return modeOf(path);
  }

  test.each(['html', 'json', 'markdown', 'claude-jsonl'])(
    'unmasked %s is private, and masked keeps the mode',
    (format) => {
      expect(replacing(['export', 'latest', '--format', format, '--no-redact'])).toBe(0o600);
      expect(replacing(['export', 'latest', '--format', format])).toBe(0o644);
    },
  );

  test('a restored file is private', () => {
    expect(replacing(['restore', '--force', 'latest', 'tax.js'])).toBe(0o600);
  });

  test('so are the caches, the archive and an installed session', () => {
    const place = shop();
    const files = () => readdirSync(place.home, { recursive: true }).map((name) => join(place.home, name));
    const before = new Set(files());
    for (const args of [
      ['list'],
      ['search', 'tax'],
      ['stats'],
      ['why', 'HEAD'],
      ['archive'],
      ['export', 'latest', '--install'],
    ])
      expect(vibeReplay(args, place).status).toBe(0);
    const written = files().filter((path) => !before.has(path) && statSync(path).isFile());
    expect(written.length).toBeGreaterThan(4);
    expect(written.filter((path) => modeOf(path) !== 0o600)).toEqual([]);
  });
});

test.each(
  [
    ['latest'],
    ...['html', 'json', 'markdown', 'site', 'claude-jsonl', 'otlp'].map((format) => [
      'export',
      'latest',
      '--format',
      format,
    ]),
  ].map((args) => [args]),
)('%j writes nothing while the config has a fault', (args) => {
  const { home } = shop();
  writeFiles(home, { '.config/vibe-replay/config.json': '{"Redact": {"literals": ["tax"]}}' });
  const { status, stdout, stderr, cwd } = vibeReplay([...args, '-o', 'out'], { home });
  expect({ status, stdout, files: readdirSync(cwd) }).toEqual({ status: 1, stdout: '', files: [] });
  expect(stderr).toMatch(/config\.json.*"Redact"/);
});
