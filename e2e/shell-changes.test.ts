import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import {
  removeScratch,
  SESSION_ID,
  scratch,
  tool,
  transcript,
  user,
  writeFiles,
} from '../packages/discovery/src/testing.ts';
import { cleanEnv, decodedReplay, exported, vibeReplay } from './command.ts';

afterAll(removeScratch);

const bash = (command, toolUseResult?) => tool('Bash', { command }, '', { toolUseResult });
const fileOf = (...records) => join(scratch({ 's.jsonl': transcript([user('Go'), ...records]) }), 's.jsonl');
const summary = ({ changes }) =>
  changes.map(({ path, status, knownBy, added, removed }) => `${path} ${status} ${knownBy} +${added} -${removed}`);

function replayOf(...args) {
  const { cwd, status, stderr } = vibeReplay(['export', ...args, '-o', 'out.html']);
  if (status !== 0) throw new Error(stderr);
  return join(cwd, 'out.html');
}

const RECORDED = bash('python3 generate.py', {
  bashEditDiff: {
    files: [
      { filePath: '/srv/app/cart.js', hunks: [{ oldStart: 1, newStart: 1, lines: ['-flat', '+REGIONAL'] }] },
      { filePath: '/srv/app/ship.js', hunks: [{ oldStart: 0, newStart: 1, lines: ['+SHIPPING'] }], created: true },
    ],
    changedFiles: ['/srv/app/cart.js', '/srv/app/ship.js', '/srv/app/more.js'],
  },
});
const session = fileOf(
  bash("cat > cool.py <<'EOF'\nCOOLING = 1\nEOF"),
  bash('echo APPENDED >> cool.py && cp cool.py copy.py'),
  RECORDED,
  bash('git rm src/timer.js'),
  bash('sed -i s/COOLING/REPLACED/ cool.py'),
  tool('Write', { file_path: '/private/tmp/claude-501/-srv-app/1/scratchpad/a.js', content: 'a\n' }, 'File created'),
);
const CHANGES = [
  '/srv/app/cart.js modified diff +1 -1',
  '/srv/app/cool.py written name +2 -0',
  '/srv/app/copy.py written command +2 -0',
  '/srv/app/more.js modified name +0 -0',
  '/srv/app/ship.js created diff +1 -0',
  '/srv/app/src/timer.js deleted command +0 -0',
];

test('what commands and the client’s diffs changed is in the changes, once, and the scratchpad is not', () => {
  expect(summary(exported([session]))).toEqual(CHANGES);
  expect(summary(exported([replayOf(session)]))).toEqual(CHANGES);
});

test('an export from before shell commands were read gains their changes', () => {
  const old = exported([fileOf(bash('echo a > a.txt'))]);
  const path = join(scratch(), 'old.json');
  writeFileSync(
    path,
    JSON.stringify({ ...old, changes: [] }, (key, value) => (/^(?:actions|edits)$/.test(key) ? undefined : value)),
  );
  expect(summary(exported([path]))).toEqual(['/srv/app/a.txt written command +1 -0']);
});

test('restore gives what a command spelled out, and says where the content is unknown', () => {
  expect(vibeReplay(['restore', session, 'cool.py', '--step', '3']).stdout).toBe('COOLING = 1\nAPPENDED\n');
  expect(vibeReplay(['restore', session, 'cool.py'])).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringContaining('A shell command changed cool.py, and its content is unknown after step 6'),
  });
});

test.each([
  [['--omit', 'file-contents'], /COOLING|APPENDED|REGIONAL|SHIPPING|REPLACED/, 'cat > cool.py'],
  [['--steps', '3-5'], /COOLING/, 'APPENDED'],
  [['--steps', '1-2'], /APPENDED|copy\.py|REGIONAL|timer\.js/, 'COOLING'],
])('%j leaves no trace of %s, even when exported again', (args, absent, present) => {
  const replay = replayOf(session, '--with-files', ...args);
  for (const text of [decodedReplay(replay), JSON.stringify(exported([replay]))]) {
    expect(text.match(absent)?.[0]).toBeUndefined();
    expect(text).toContain(present);
  }
});

test('a secret that only its command gives away is masked in the file too', () => {
  const shared = exported([fileOf(bash('export DB_PASSWORD=plumtree; echo "$DB_PASSWORD" > note.txt'))]);
  expect(JSON.stringify(shared)).not.toContain('plumtree');
  expect(shared.changes).toMatchObject([{ masked: true }]);
});

test('why names the session whose here-document wrote a line', () => {
  const code = 'def cooling_rate(peak_celsius):\n    return peak_celsius - AMBIENT_CELSIUS\n';
  const [home, cwd] = [scratch(), scratch({ 'cooling.py': code })];
  const records = transcript([user('Go'), bash(`cat > cooling.py <<'EOF'\n${code}EOF`)], { cwd });
  writeFiles(home, { [`.claude/projects/kiln/${SESSION_ID}.jsonl`]: records });
  const env = {
    ...cleanEnv(home),
    GIT_AUTHOR_DATE: '2026-01-01T01:00:00Z',
    GIT_COMMITTER_DATE: '2026-01-01T01:00:00Z',
  };
  for (const args of ['init -q', 'add .', '-c user.name=Test -c user.email=test@example.test commit -qm Cool'])
    execFileSync('git', args.split(' '), { cwd, env });
  const { stdout } = vibeReplay(['why', 'cooling.py:2', '--json'], { home, cwd });
  expect(JSON.parse(stdout)).toMatchObject([{ sessionId: SESSION_ID, step: '2' }]);
});
