import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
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

test.each(readdirSync(join(ROOT, 'packages')))('%s imports only what it may', (name) => {
  const folder = join(ROOT, 'packages', name, 'src');
  const sources = readdirSync(folder, { recursive: true }).filter((file) => /(?<!\.test|testing)\.tsx?$/.test(file));
  expect(sources).not.toEqual([]);
  for (const file of sources) {
    const text = readFileSync(join(folder, file), 'utf8');
    const imports = [...text.matchAll(/(?:from |import\()'(?:@vibe-replay\/([\w-]+)|(node):|[./]+\/([\w-]+)\/src\/)/g)];
    const forbidden = imports
      .map((match) => match.slice(1).find(Boolean))
      .filter((used) => !MAY_IMPORT[name].split(' ').includes(used));
    expect({ file, forbidden }).toEqual({ file, forbidden: [] });
    expect(text).not.toMatch(/innerHTML|dangerouslySet/i);
  }
});
