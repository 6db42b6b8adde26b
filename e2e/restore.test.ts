import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import {
  FIXTURES,
  removeScratch,
  SESSION_ID,
  scratch,
  tool,
  transcript,
  user,
} from '../packages/discovery/src/testing.ts';
import { patchText } from '../packages/model/src/changes/patch-text.ts';
import { cleanEnv, decodedReplay, exported, recordedHome, vibeReplay } from './command.ts';
import { FILE_COUNT, manyFiles } from './many-files.ts';
import { REWRITES, rewriting } from './rewrites.ts';

afterAll(removeScratch);

const home = recordedHome();
const restore = (args, options = { home }) => vibeReplay(['restore', ...args], options);
const refusal = (cause) => ({ status: 1, stdout: '', stderr: expect.stringMatching(cause) });

/** The client's own backups of each file: the first and last that it took. */
function backups() {
  const id = 'd3e0a7c1-5b42-4f6e-9a18-2c7b90e4f001';
  const lines = readFileSync(join(FIXTURES, `claude-code/projects/-home-dev-shop-api/${id}.jsonl`), 'utf8');
  const [bases, finals] = [{}, {}];
  for (const record of lines
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))) {
    const tracked =
      record.snapshot?.trackedFileBackups ?? (record.backup ? { [record.trackingPath]: record.backup } : {});
    for (const [path, { version, backupFileName }] of Object.entries(tracked)) {
      if (!backupFileName || path.startsWith('/')) continue;
      (version === 1 ? bases : finals)[path] = readFileSync(
        join(FIXTURES, 'claude-code/file-history', id, backupFileName),
        'utf8',
      );
    }
  }
  return { bases, finals };
}
const { bases, finals } = backups();

test('git apply turns the bases into the final files', () => {
  const { changes, project } = exported(['d3e0'], { home });
  const cwd = scratch(bases);
  execFileSync('git', ['apply'], { cwd, input: patchText(changes, project), env: cleanEnv(cwd) });
  expect(Object.keys(finals)).toHaveLength(6);
  for (const [path, content] of Object.entries(finals)) expect(readFileSync(join(cwd, path), 'utf8')).toBe(content);
});

test('restore prints a file as it ended, or as it stood at a step', () => {
  expect(restore(['d3e0', 'src/cart.js']).stdout).toBe(finals['src/cart.js']);
  expect(restore(['d3e0', 'cart.js', '--step', '1']).stdout).toBe(bases['src/cart.js']);
});

test('a long file that was rewritten is stored once, and comes back exactly, also from the frozen replay', () => {
  const { cwd } = vibeReplay(['export', join(scratch({ 's.jsonl': transcript(rewriting) }), 's.jsonl')]);
  expect(decodedReplay(join(cwd, 'replay.html')).split('rate1001 =').length).toBeLessThan(REWRITES.length);
  for (const replay of [join(cwd, 'replay.html'), join(FIXTURES, 'formats', 'replay-2.html')]) {
    expect(readFileSync(replay, 'utf8')).toContain('<meta name="vibe-replay" content="2">');
    for (const index of [0, 5, 11])
      expect(restore([replay, 'rates.js', '--step', String(index + 2)]).stdout).toBe(REWRITES[index]);
  }
});

test('files that share a part come back exactly, also from the frozen replay', () => {
  const { cwd } = vibeReplay(['export', join(scratch({ 's.jsonl': transcript(manyFiles) }), 's.jsonl')]);
  for (const replay of [join(cwd, 'replay.html'), join(FIXTURES, 'formats', 'replay-2b.html')]) {
    expect(readFileSync(replay, 'utf8')).toContain('<meta name="vibe-replay" content="2">');
    for (const index of [0, 1, FILE_COUNT - 1])
      expect(restore([replay, `m${index}.js`]).stdout).toBe(`number(${index});\n`);
    expect(restore([replay, 'rates.js']).stdout).toBe(REWRITES.at(-1));
  }
});

test('restore writes to -o', () => {
  const { cwd, stdout } = restore(['d3e0', 'src/discounts.js', '-o', 'kept.js']);
  expect([stdout, readFileSync(join(cwd, 'kept.js'), 'utf8')]).toEqual(['', finals['src/discounts.js']]);
});

test.each([
  [['nowhere.js'], /did not edit nowhere\.js[\s\S]*src\/cart\.js/],
  [['src/discounts.js', '--step', '1'], /did not exist/],
  [['src/cart.js', '--step', '999'], /ends at step/],
])('restore refuses %j', (args, cause) => {
  expect(restore(['d3e0', ...args])).toMatchObject(refusal(cause));
});

function homeWith(base, backup = base) {
  const snapshot = { trackedFileBackups: { 'a.txt': { version: 1, backupFileName: 'f@v1' } } };
  const input = { file_path: '/srv/app/a.txt', old_string: 'one\ntwo', new_string: 'one\n2\n3' };
  return scratch({
    [`.claude/projects/p/${SESSION_ID}.jsonl`]: transcript([
      user('Edit it'),
      { type: 'file-history-snapshot', snapshot },
      tool('Edit', input, 'Updated'),
    ]),
    ...(backup && { [`.claude/file-history/${SESSION_ID}/f@v1`]: backup }),
  });
}

test('a backup stands in for a base that the transcript lacks, with its byte-order mark and line endings', () => {
  const options = { home: homeWith('\uFEFFzero\r\none\r\ntwo\r\nend') };
  expect(restore(['latest', 'a.txt'], options).stdout).toBe('\uFEFFzero\r\none\r\n2\r\n3\r\nend');
});

test('with no base at all, no part is passed off as the file', () => {
  expect(restore(['latest', 'a.txt'], { home: homeWith(null) })).toMatchObject(
    refusal(/whole of a\.txt was not recorded/),
  );
});

test('a replay holds a base only with --with-files, and then restores it', () => {
  const options = { home: homeWith(`one\ntwo\n${'-\n'.repeat(9)}far from the edit\n`) };
  const [plain, whole] = [[], ['--with-files']].map((flags) =>
    join(vibeReplay(['export', 'latest', ...flags], options).cwd, 'replay.html'),
  );
  expect(decodedReplay(plain)).not.toContain('far from the edit');
  expect(restore([plain, 'a.txt'])).toMatchObject(refusal(/--with-files/));
  expect(restore([whole, 'a.txt']).stdout).toMatch(/^one\n2\n3\n[\s\S]*far from the edit\n$/);
});

test('a secret in a base is masked in the replay, which then refuses; the original gives it exactly', () => {
  const token = `ghp_${'aB3d'.repeat(9)}`;
  const options = { home: homeWith(`one\ntwo\n${'-\n'.repeat(9)}${token}\n`) };
  const replay = join(vibeReplay(['export', 'latest', '--with-files'], options).cwd, 'replay.html');
  expect(decodedReplay(replay)).not.toContain(token);
  expect(restore([replay, 'a.txt'])).toMatchObject(refusal(/masked/));
  expect(restore(['latest', 'a.txt'], options).stdout).toContain(token);
});

test('a file that is known only from a read is refused', () => {
  const home = scratch();
  cpSync(join(FIXTURES, 'copilot', 'home'), home, { recursive: true });
  const { status, stdout, stderr } = vibeReplay(['restore', 'c0b11071', 'height.js', '--step', '0'], { home });
  expect({ status, stdout }).toEqual({ status: 1, stdout: '' });
  expect(stderr).toContain('cannot be given exactly');
});
