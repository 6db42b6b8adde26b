import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { removeScratch, scratch } from '../packages/discovery/src/testing.ts';
import { cleanEnv, decodedReplay, edgeFile, ROOT } from './command.ts';

afterAll(removeScratch);

test('the tarball installs in an empty folder, with no other package, and makes a replay', () => {
  const [packed, cwd, env] = [
    scratch(),
    scratch({ 'package.json': '{}' }),
    { ...cleanEnv(scratch()), npm_config_update_notifier: 'false' },
  ];
  const npm = (args, folder) =>
    execFileSync(process.execPath, [process.env.npm_execpath, ...args], { cwd: folder, env, stdio: 'pipe' });
  const [{ filename }] = JSON.parse(npm(['pack', '--json', '--pack-destination', packed], ROOT));
  npm(['install', '--offline', join(packed, filename)], cwd);
  expect(readdirSync(join(cwd, 'node_modules')).filter((name) => !name.startsWith('.'))).toEqual(['vibe-replay']);

  execFileSync(join(cwd, 'node_modules/.bin/vibe-replay'), ['--demo'], { cwd, env, stdio: 'pipe' });
  expect(decodedReplay(join(cwd, 'replay.html'))).toContain('WELCOME10');
  npm(['exec', '--offline', '--', 'vibe-replay', edgeFile('clean'), '-o', 'clean.html'], cwd);
  expect(decodedReplay(join(cwd, 'clean.html'))).toContain('LASTREPLY');
});

/** In the order in which data flows. A package may import those that are listed for it, and Node's modules if `node` is. */
const MAY_IMPORT = {
  model: '',
  privacy: 'model',
  'replay-file': 'model',
  viewer: 'model privacy replay-file',
  platform: 'node model',
  discovery: 'node model platform replay-file',
  archive: 'node model platform discovery',
  catalogue: 'node model platform discovery archive',
  export: 'node model platform privacy replay-file',
  history: 'node model platform privacy discovery archive catalogue',
  migrate: 'node model platform discovery archive catalogue',
  integrations: 'node model platform discovery archive catalogue history',
  core: 'node model platform privacy replay-file discovery archive catalogue export history',
  dashboard: 'node model platform privacy replay-file viewer discovery archive catalogue export history core',
  mcp: 'node model platform privacy discovery archive catalogue export history core',
  cli: 'node model platform privacy discovery archive catalogue export history migrate integrations core dashboard mcp',
};

const PACKAGES = readdirSync(join(ROOT, 'packages'));
/** A folder that outgrows this wants sub-folders. */
const MOST_MODULES = 15;

/** The paths of a package's modules, without its tests. */
function modulesOf(name) {
  const folder = join(ROOT, 'packages', name, 'src');
  const files = readdirSync(folder, { recursive: true }).filter((file) => /(?<!\.test|testing)\.tsx?$/.test(file));
  expect(files).not.toEqual([]);
  return files.map((file) => join(folder, file));
}

test('a package may import only those before it, so there is no circle', () => {
  const order = ['node', ...Object.keys(MAY_IMPORT)];
  expect(Object.keys(MAY_IMPORT).sort()).toEqual(PACKAGES.toSorted());
  for (const [name, allowed] of Object.entries(MAY_IMPORT))
    expect(order.slice(0, order.indexOf(name))).toEqual(expect.arrayContaining(allowed.split(' ').filter(Boolean)));
});

test.each(PACKAGES)('%s imports only what it may, and other packages only by name', (name) => {
  const allowed = MAY_IMPORT[name].split(' ');
  for (const file of modulesOf(name)) {
    const text = readFileSync(file, 'utf8');
    const imports = [...text.matchAll(/(?:from |import |import\()'([^']+)'/g)].map((match) => match[1]);
    const forbidden = imports.filter((path) => {
      if (path.startsWith('.'))
        return (
          !join(dirname(file), path).startsWith(join(ROOT, 'packages', name) + sep) && !path.endsWith('/package.json')
        );
      if (path.startsWith('node:')) return !allowed.includes('node');
      return path.startsWith('@vibe-replay/') && !allowed.includes(path.split('/')[1]);
    });
    expect({ file, forbidden }).toEqual({ file, forbidden: [] });
    expect(text).not.toMatch(/innerHTML|dangerouslySet/i);
  }
});

test.each(PACKAGES)('%s has no crowded folder', (name) => {
  const folders = modulesOf(name).map((file) => dirname(file));
  const crowded = [...new Set(folders)].filter(
    (folder) => folders.filter((each) => each === folder).length > MOST_MODULES,
  );
  expect(crowded).toEqual([]);
});
