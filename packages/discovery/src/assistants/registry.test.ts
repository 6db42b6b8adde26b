import { readFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { filesBelow, statOf } from '@vibe-replay/platform';
import { afterAll, expect, test } from 'vitest';
import { FIXTURES, removeScratch, scratch } from '../testing.ts';
import { READERS, SOURCES } from './registry.ts';
import { contextAt } from './testing.ts';

afterAll(removeScratch);

const FOLDERS = fileURLToPath(new URL('.', import.meta.url));
const BUILT_ON = { 'claude-cowork': ['claude-code'], roo: ['cline'], kilo: ['cline', 'opencode'] };

async function claimsOn(path) {
  const context = contextAt(scratch());
  const claims = await Promise.all(READERS.map((reader) => reader.open(path, context)));
  return READERS.filter((_, index) => claims[index]).map(({ name }) => name);
}

test.each(SOURCES.map(({ name }) => name).filter((name) => statOf(join(FIXTURES, name))))(
  '%s alone claims its files',
  async (name) => {
    const claims = await Promise.all(filesBelow(join(FIXTURES, name)).map(claimsOn));
    expect(new Set(claims.flat())).toEqual(new Set([name]));
  },
);

test.each(SOURCES.map(({ name }) => name))('%s imports only from the sources that it is built on', (name) => {
  const imported = filesBelow(join(FOLDERS, name))
    .filter((path) => !/test(?:ing)?\.ts$/.test(path))
    .flatMap((path) =>
      [...readFileSync(path, 'utf8').matchAll(/'(\.[^']*\.ts)'/g)].map(
        ([, target]) => relative(FOLDERS, join(dirname(path), target)).split(sep)[0],
      ),
    );
  expect([...new Set(imported)].filter((folder) => folder !== name && folder !== '..').sort()).toEqual(
    BUILT_ON[name] ?? [],
  );
});

test.each(['projects.json', 'tmp/shop-api/.project_root'])('Gemini CLI’s %s stands for its chats', async (file) => {
  expect(await claimsOn(join(FIXTURES, 'gemini/home/.gemini', file))).toEqual(['gemini']);
});
