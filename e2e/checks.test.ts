import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { removeScratch, SESSION_ID, scratch, tool, transcript, user } from '../packages/discovery/src/testing.ts';
import { decodedReplay, exported, vibeReplay } from './command.ts';

afterAll(removeScratch);

const PASSED = 'Tests: 5 passed, 5 total';
const FAILED = 'Tests: 2 failed, 3 passed, 5 total';
const bash = (command, output = '', is_error = false) => tool('Bash', { command }, output, { is_error });
const lines = (...records) => transcript([user('Mend the timer'), ...records]);
const fileOf = (content, name = 's.jsonl') => join(scratch({ [name]: content }), name);
const story = ({ overview: { checks, commits } }) => [
  ...checks.map(({ kind, verdict }) => `${kind} ${verdict}`),
  ...commits.map(({ sha, subject }) => `${sha} ${subject}`),
];

const WRAPPED = lines(
  bash("zsh -lc 'cd /srv/app && mise exec -- bin/rails test'", '12 runs, 30 assertions, 1 failures, 0 errors, 0 skips'),
  bash(`bash -lc "git commit -am 'Check the glaze'"`, '[main 4d5e6f7] Check the glaze'),
);
const WRAPPED_STORY = ['test failed', '4d5e6f7 Check the glaze'];

test('the user’s own run counts', () => {
  const own = [user('<bash-input>npm test</bash-input>'), user(`<bash-stdout>${FAILED}</bash-stdout>`)];
  expect(story(exported([fileOf(lines(bash('npm test', PASSED), own))]))).toEqual(['test passed', 'test failed']);
});

test('a build that failed in the background is trouble', () => {
  const file = fileOf(
    lines(
      bash('npm run build', 'Command running in background with ID: b1.'),
      user(
        '<task-notification><task-id>b1</task-id><status>failed</status><summary>Background command "build" failed with exit code 3</summary></task-notification>',
      ),
    ),
  );
  expect(story(exported([file]))).toEqual(['build failed']);
  expect(vibeReplay(['export', file, '--format', 'markdown']).stdout).toContain('The build failed');
});

describe('commands are read in', () => {
  test('a folder of loose files', () => {
    expect(story(exported([SESSION_ID, '--root', scratch({ 'a/s.jsonl': WRAPPED })]))).toEqual(WRAPPED_STORY);
  });

  test('the archive', () => {
    const home = scratch({ [`.claude/projects/-srv-app/${SESSION_ID}.jsonl`]: WRAPPED });
    vibeReplay(['archive'], { home });
    rmSync(join(home, '.claude'), { recursive: true });
    expect(story(exported([SESSION_ID], { home }))).toEqual(WRAPPED_STORY);
  });

  test.each([
    ['has no actions', undefined],
    ['claims other actions', [{ kind: 'commit', subject: 'Invented', folder: null, amends: false }]],
  ])('an export that %s', (_, actions) => {
    const stored = exported([fileOf(WRAPPED)]);
    for (const event of stored.events) event.actions = actions;
    expect(story(exported([fileOf(JSON.stringify(stored), 's.json')]))).toEqual(WRAPPED_STORY);
  });
});

/** Everything in a session's replay and JSON. */
function shared(content, ...flags) {
  const file = fileOf(content);
  const { cwd } = vibeReplay(['export', file, '-o', 'r.html', ...flags]);
  return decodedReplay(join(cwd, 'r.html')) + JSON.stringify(exported([file, ...flags]));
}

test('a password that the shell would fill in stays masked', () => {
  const line =
    'mysql -uroot -pquartzkiln7; DB_PASSWORD=basaltglaze9; pytest -k $DB_PASSWORD; git commit -qm "Use $DB_PASSWORD"';
  expect(shared(lines(bash(line)))).not.toMatch(/quartzkiln7|basaltglaze9/);
});

test('a folder that only a left-out step entered is not named', () => {
  const content = lines(bash('cd globex-port'), bash('npm test', PASSED));
  expect(shared(content)).toContain('"folder":"globex-port"');
  expect(shared(content, '--steps', '1,3')).not.toContain('globex');
});

test('a replay has no shell parser', () => {
  const { cwd } = vibeReplay(['export', fileOf(WRAPPED), '-o', 'r.html']);
  expect(decodedReplay(join(cwd, 'r.html'))).not.toContain('AnsiCQuoted');
});
