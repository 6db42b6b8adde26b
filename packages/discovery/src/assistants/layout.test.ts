import { readFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { filesBelow } from '@vibe-replay/platform';
import { expect, test } from 'vitest';
import { SOURCES } from './registry.ts';

const PACKAGES = fileURLToPath(new URL('../../..', import.meta.url));
const nameOf = (path) => relative(PACKAGES, path).replaceAll(sep, '/');

/** The text of each module that is no test, by its path below `packages/`. */
const MODULES = new Map(
  filesBelow(PACKAGES)
    .filter((path) => /^[^/]+\/src\/.*\.tsx?$/.test(nameOf(path)) && !/(?:test|testing|spec)\.tsx?$/.test(path))
    .map((path) => [nameOf(path), readFileSync(path, 'utf8')]),
);

/** What a module loads, at once or later. An import of types alone loads nothing. */
function importsOf(name) {
  const code = (MODULES.get(name) ?? '').replace(/^(?:import|export) type [^;]*;/gm, '');
  return [...code.matchAll(/(?:from |import\()'(\.[^']*)'/g)].map(([, to]) =>
    nameOf(join(PACKAGES, dirname(name), to)),
  );
}

test('no modules of discovery import each other in a circle', () => {
  const circles = [];
  const visited = new Set();
  function visit(name, trail) {
    if (trail.includes(name)) circles.push([...trail.slice(trail.indexOf(name)), name].join(' > '));
    if (visited.has(name)) return;
    visited.add(name);
    for (const next of importsOf(name)) visit(next, [...trail, name]);
  }
  for (const name of MODULES.keys()) if (name.startsWith('discovery/')) visit(name, []);
  expect(visited).toContain('discovery/src/assistants/registry.ts');
  expect(circles).toEqual([]);
});

/** `migrate` is about Cursor and Claude Code by name, and Cline's reader tells its forks apart. */
const MAY_NAME = {
  'claude-code': ['cli/src/commands/migrate/'],
  cursor: ['cli/src/commands/migrate/'],
  // The command that resumes a Copilot CLI session has the same name.
  copilot: ['discovery/src/assistants/copilot-cli/'],
  roo: ['discovery/src/assistants/cline/'],
  kilo: ['discovery/src/assistants/cline/', 'discovery/src/assistants/opencode/'],
};

test.each(SOURCES.map(({ name }) => name))('only its own folder has the source name %s', (source) => {
  const own = `discovery/src/assistants/${source}/`;
  const naming = [...MODULES].filter(([, text]) => text.includes(`'${source}'`)).map(([name]) => name);
  const allowed = [own, ...(MAY_NAME[source] ?? [])];
  expect(naming.some((name) => name.startsWith(own))).toBe(true);
  expect(naming.filter((name) => !allowed.some((folder) => name.startsWith(folder)))).toEqual([]);
});
