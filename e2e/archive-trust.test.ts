import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { archiveFiles, chat, MAIN, spokenInCopies } from '../packages/archive/src/testing.ts';
import { removeScratch, SESSION_ID, scratch, writeFiles } from '../packages/discovery/src/testing.ts';
import { vibeReplay } from './command.ts';

afterAll(removeScratch);

const CONFIG = '.config/vibe-replay/config.json';

function run(home, ...args) {
  const result = vibeReplay(args, { home });
  expect(result.status, result.stderr).toBe(0);
  return result;
}
const json = (home, ...args) => JSON.parse(run(home, ...args, '--json').stdout);
const exported = (home, name = SESSION_ID) => run(home, 'export', name, '-f', 'json').stdout;
const remove = (home, path = '.claude') => rmSync(join(home, path), { recursive: true });
const failure = (cause) => ({ status: 1, stderr: expect.stringContaining(cause) });

test('the live session wins, and the earlier copy can be found, exported and restored by name', () => {
  const home = scratch({ [MAIN]: chat('start', 'b', 'withdrawn', 'd') });
  const earlier = readFileSync(join(home, MAIN));
  run(home, 'archive');
  writeFiles(home, { [MAIN]: chat('start', 'today') });
  expect(exported(home)).toContain('today');
  expect(run(home, 'search', 'today').stdout).toContain('today');
  expect(vibeReplay(['search', 'withdrawn'], { home }).stdout).not.toContain('withdrawn');
  const [name, ...others] = run(home, 'archive').stderr.match(/\S+@[0-9a-f]{8}/g);
  expect(others).toEqual([]);
  expect(json(home, 'archive', '--copies').map((copy) => copy.name)).toEqual([name, expect.any(String)]);
  expect(exported(home, name)).toContain('withdrawn');
  remove(home);
  expect(exported(home)).not.toContain('withdrawn');
  const { path } = json(home, 'archive', 'restore', name.replace(/-.*@/, '@'));
  expect(readFileSync(path)).toEqual(earlier);
  expect(vibeReplay(['export', `${SESSION_ID}@00000000`], { home })).toMatchObject(failure('--copies'));
});

test('two files with one id are both kept, whichever grows', async () => {
  const other = MAIN.replace('-srv-app', '-srv-other');
  const home = scratch({ [MAIN]: chat('a', 'b', 'one'), [other]: chat('a', 'b', 'three') });
  expect(json(home, 'archive').otherCopies).toHaveLength(1);
  expect(json(home, 'archive').counts.unchanged).toBe(2);
  writeFiles(home, { [other]: chat('a', 'b', 'three', 'd') });
  expect(json(home, 'archive').counts.updated).toBe(1);
  remove(home);
  expect((await spokenInCopies(home)).map(String).sort()).toEqual(['a,b,one', 'a,b,three,d']);
  const listed = json(home, 'list').map(({ id }) => exported(home, id).match(/"(one|three)"/)[1]);
  expect(listed.sort()).toEqual(['one', 'three']);
});

describe('a damaged copy of the right size', () => {
  function damaged(ageInDays) {
    const home = scratch({ [MAIN]: chat('a', 'precious') });
    const time = new Date(Date.now() - ageInDays * 86_400_000);
    utimesSync(join(home, MAIN), time, time);
    run(home, 'archive');
    const [path] = archiveFiles(home, '.gz');
    writeFileSync(path, readFileSync(path).fill(7, 30, 40));
    return home;
  }

  test.each([
    ['an ordinary run if it will soon expire', 25, []],
    ['--verify', 0, ['--verify']],
  ])('is mended by %s', (_, age, flags) => {
    const home = damaged(age);
    expect(run(home, 'archive', ...flags).stderr).toContain('is mended');
    remove(home);
    expect(exported(home)).toContain('precious');
  });

  test('is named, and left there, if its original is gone', () => {
    const home = damaged(0);
    remove(home);
    expect(vibeReplay(['archive', '--verify'], { home })).toMatchObject(failure('cannot be mended'));
    expect(archiveFiles(home, '.gz')).toHaveLength(1);
  });
});

describe('an archive that is out of reach', () => {
  function configured() {
    const home = scratch({ [MAIN]: chat('a', 'b'), [CONFIG]: '{"archive":"~/disk/archive"}' });
    expect(run(home, 'list').stderr).not.toContain('config.json');
    run(home, 'archive');
    return home;
  }
  function expectCause(home, cause) {
    expect(vibeReplay(['archive'], { home })).toMatchObject(failure(cause));
    remove(home);
    for (const args of [['list'], ['export', SESSION_ID], ['archive', 'restore', SESSION_ID], ['search', 'a']])
      expect(vibeReplay(args, { home }).stderr, args.join(' ')).toContain(cause);
    expect(vibeReplay(['doctor'], { home })).toMatchObject({ status: 1, stdout: expect.stringContaining(cause) });
    expect(existsSync(join(home, '.local/share/vibe-replay/archive'))).toBe(false);
  }

  test('is put down to a broken config', () => {
    expectCause(writeFiles(configured(), { [CONFIG]: '{"archive":"~/disk/archive",}' }), 'config.json');
  });

  test.each(['with', 'without'])('is put down to a missing folder, %s a list of archives in machine.json', (kind) => {
    const home = configured();
    const file = join(home, '.local/share/vibe-replay/machine.json');
    if (kind === 'without')
      writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, 'utf8')), archives: undefined }));
    renameSync(join(home, 'disk'), join(home, 'away'));
    expectCause(home, 'is missing');
    expect(existsSync(join(home, 'disk'))).toBe(false);
  });

  test('is not started again in an empty mount point, unless --new says so', () => {
    const home = configured();
    remove(home, 'disk');
    mkdirSync(join(home, 'disk/archive'), { recursive: true });
    expect(vibeReplay(['archive'], { home })).toMatchObject(failure('holds no archive'));
    expect(readdirSync(join(home, 'disk/archive'))).toEqual([]);
    expect(json(home, 'archive', '--new').counts.added).toBe(1);
    writeFiles(home, { [CONFIG]: '{"archive":"~/another/archive"}' });
    expect(json(home, 'archive').counts.added).toBe(1);
  });
});

test('an archived session is read though the cache cannot be written', () => {
  const home = scratch({ [MAIN]: chat('a', 'precious'), '.cache': 'not a folder' });
  run(home, 'archive');
  remove(home);
  const temporary = scratch();
  const result = vibeReplay(['export', SESSION_ID, '-f', 'json'], { home, env: { TMPDIR: temporary } });
  expect(result.stdout, result.stderr).toContain('precious');
  expect(readdirSync(temporary).filter((name) => name.includes('mirror'))).toEqual([]);
});
