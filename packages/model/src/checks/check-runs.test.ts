import { describe, expect, test } from 'vitest';
import { overviewOf } from '../story/overview.ts';
import { verdictOf } from '../story/verdicts.ts';
import { agent, edit, sessionOf, shell } from '../testing.ts';
import { checkRunsOf, describeResult } from './check-runs.ts';

const PASSED = 'Tests: 5 passed, 5 total';
const FAILED = 'Tests: 2 failed, 3 passed, 5 total';
const verdicts = (event) =>
  checkRunsOf(event)
    .map(({ kind, verdict }) => `${kind} ${verdict}`)
    .join(', ');
const overview = (...events) => overviewOf(sessionOf(events));

test.each([
  ['an unknown wrapper', './go-on.sh', PASSED, 'ok', 'test passed'],
  ['a task runner’s prefix', './go-on.sh', '[unit] ok \texample.com/kiln\t0.1s', 'ok', 'test passed'],
  ['a later step of a script', 'make verify | tail', `${PASSED}\nmake: *** [lint] Error 1`, 'ok', 'test failed'],
  ['a script that is printed and then run', 'cat bin/ci && bin/ci', PASSED, 'ok', 'test passed'],
  ['a script after a run', 'jest a.test.js && bin/ci', `${PASSED}\n${FAILED}`, 'failed', 'test passed, test failed'],
  ['a printed file', 'cat run.log', PASSED, 'ok', ''],
  ['a printed file beside an unknown program', 'cat run.log; ./serve', PASSED, 'ok', ''],
  ['a pull request’s body', 'gh pr view 3', PASSED, 'ok', ''],
  ['a comment', '# npm test\nls', '', 'ok', ''],
  ['a condition', 'if npm test; then ls; fi', FAILED, 'ok', 'test failed'],
  ['colours', 'npm test', 'Tests: \x1b[31m2 failed\x1b[0m, 3 passed', 'ok', 'test failed'],
  ['an earlier package', 'npm test --workspaces | tail', `${FAILED}\n${PASSED}`, 'ok', 'test failed'],
  [
    'a suite that did not load',
    'vitest | tail',
    ' Test Files  1 failed | 1 passed\n Tests  2 passed',
    'ok',
    'test failed',
  ],
  ['a crash', 'source ~/.profile && rspec', 'LoadError', 'failed', 'test failed'],
  ['a pipe that hides all', 'pytest | grep slow', '', 'ok', 'test unknown'],
  ['only dots', 'pytest -qq | tail', '....s [100%]', 'ok', 'test passed'],
  ['dots with a failure', 'pytest -qq | head', '..F. [ 50%]\n.... [100%]', 'ok', 'test failed'],
  ['an echoed status', 'mvn -q test > log; echo "exit: $?"', 'exit: 1', 'ok', 'test failed'],
  ['an echoed success', 'cd web && npm run build > log; echo "exit: $?"', 'exit: 0', 'ok', 'build passed'],
  ['the echoed status of a pipe', 'npm run build | tail; echo "exit: $?"', 'exit: 0', 'ok', 'build unknown'],
  [
    'a chain that stopped early',
    'go test ./... && go vet ./...',
    'a.go:1:2: no\nFAIL\tkiln [build failed]',
    'failed',
    'test failed',
  ],
  [
    'a chain that stopped late',
    'npm run lint && npm test',
    `error TS1: no\n${FAILED}`,
    'failed',
    'lint passed, test failed',
  ],
  ['a commit that failed after it', 'npm test && git commit -m x', PASSED, 'failed', 'test passed'],
  [
    'a second suite with no summary',
    'go test ./... | tail; node --test | tail',
    'ok  \tkiln\t0.1s',
    'ok',
    'test passed, test unknown',
  ],
  ['a missing runner', 'ruff check && pytest', 'All checks passed!\nsh: pytest: not found', 'failed', 'lint passed'],
  ['a line that the shell refused', 'npm test; echo "', 'zsh: unmatched "', 'failed', ''],
  ['a cancelled call', 'npm test', '<tool_use_error>Cancelled: parallel call</tool_use_error>', 'failed', ''],
  ['a filter that matched nothing', 'pytest -m unit', '== 20 deselected in 0.5s ==', 'failed', ''],
  ['a refused call', 'npm test', '', 'rejected', ''],
  ['a time limit', 'npm test', 'Command timed out after 2m', 'failed', 'test unknown'],
  ['a failure whose output was left out', 'npm test', null, 'failed', 'test unknown'],
])('judges %s', (_, command, output, outcome, expected) => {
  expect(verdicts(shell(command, output, outcome))).toBe(expected);
});

test('a sub-agent’s runs count, and its report does not', () => {
  const { checks } = overview(agent([shell('npm test', FAILED)], { output: PASSED }));
  expect(checks).toMatchObject([{ step: '1.1', verdict: 'failed' }]);
});

describe('CI', () => {
  const rows = (...states) => states.map((state, index) => `job${index}\t${state}\t1s\turl\n`).join('');

  test.each([
    ['gh pr checks', rows('pass', 'fail'), 'ci failed'],
    ['gh pr checks --watch', rows('pending', 'pass') + rows('pass', 'pass'), 'ci passed'],
    ['gh run watch 1', '* main CI · 1\n✓ main CI · 1', 'ci passed'],
    ['gh run view 1 --log-failed', `${FAILED}\n##[error]Process completed`, 'ci failed'],
    ['gh run view 1 --json conclusion -q .conclusion', '== result ==\nsuccess', 'ci passed'],
    ['gh run view 1 --json conclusion -q .conclusion', 'failure', 'ci failed'],
    ['gh run view 1 --log | tail', PASSED, ''],
    ['gh run view 1 --json jobs --jq .jobs[0].databaseId', '77', ''],
    ['gh run list', 'completed\tsuccess\tMend\tCI\ncompleted\tfailure\tBreak\tCI', 'ci passed'],
    ['gh run list', 'completed\tsuccess\tMend\tLint\ncompleted\tfailure\tMend\tCI', 'ci failed'],
    ['gh run list', 'in_progress\t\tMend\tCI\ncompleted\tsuccess\tOlder\tCI', 'ci unknown'],
    ['gh run list -L 1 --json conclusion', '[{"conclusion":"success"}]', 'ci passed'],
    ['gh run list --json conclusion', '[{"conclusion":"success"},{"conclusion":"failure"}]', 'ci unknown'],
  ])('%s is never a local run', (command, output, expected) => {
    expect(verdicts(shell(command, output))).toBe(expected);
  });

  test('has no result while it runs, whatever the exit status', () => {
    const runs = checkRunsOf(shell('gh pr checks', rows('pass', 'pending'), 'failed'));
    expect(runs.map(describeResult)).toEqual(['Not seen to finish']);
  });
});

describe('the latest runs', () => {
  const latest = (...events) => overview(...events).latestChecks.map((run) => `${run.step} ${verdictOf(run).text}`);

  test('lead with the widest, and say which was of one file', () => {
    expect(
      latest(shell('npm test', FAILED), shell('npx jest a.test.js', 'Tests: 1 passed'), shell('eslint .')),
    ).toEqual(['1 2 failed, 3 passed', '2 1 passed (part of the suite)', '3 Passed']);
  });

  test('are one for each suite and folder', () => {
    const runs = ['jest a.test.js', 'cd api && npm test', 'npm run test:e2e', 'npm test'];
    expect(latest(...runs.map((command) => shell(command, PASSED))).map((text) => text[0])).toEqual(['4', '3', '2']);
  });

  test('name the same code as edited since that is worth a look, and no document or data', () => {
    const edits = ['a.js', 'README.md', 'log.jsonl', 'dist/a.js'].map((name) => edit(`/p/${name}`));
    const { latestChecks, attention } = overviewOf(sessionOf([shell('npm test', PASSED), ...edits], { project: '/p' }));
    expect(latestChecks[0].editedAfter).toEqual({ count: 1, named: ['/p/a.js'] });
    expect(attention.map(({ text }) => text)).toEqual(['Changed after the last test run: a.js']);
  });

  test.each(['./kiln/', "./kiln/ -run 'TestCool|TestHeat'"])('replace one test with a later run of %s', (targets) => {
    const failed = shell('go test ./kiln/ -run TestHeat', 'FAIL\tshop/kiln\t0.1s', 'failed');
    expect(latest(failed, shell(`go test ${targets}`, 'ok  \tshop/kiln\t0.1s')).map((text) => text[0])).toEqual(['2']);
  });

  test('take a script that runs all tests for CI as the same suite', () => {
    expect(latest(shell('jest', PASSED), shell('npm run test:ci', PASSED))).toEqual(['2 5 passed']);
  });

  test('keep a failed suite when only a folder of it passed since', () => {
    const after = (pattern) => latest(shell('npm test', 'Aborted', 'failed'), shell(`mocha ${pattern}`, '  3 passing'));
    expect(after('out/test/cart/*.js')).toEqual(['1 Failed', '2 3 passed (part of the suite)']);
    expect(after('out/test/**/*.js')).toEqual(['2 3 passed']);
  });

  test('give way to a script for everything where they had no result, and name it without its `cd`', () => {
    const { latestChecks } = overview(shell('make test | wc', '9'), shell('cd /p && make verify', PASSED));
    expect(latestChecks.map(({ command }) => command)).toEqual(['make verify']);
  });

  test('do not keep a failed lint that a script for everything may have passed since', () => {
    const found = overview(shell('ruff check', 'Found 1 error.', 'failed'), shell('make verify', PASSED));
    expect([found.latestChecks.map(({ step }) => step), found.trouble]).toEqual([['2'], []]);
  });
});

test('an unknown program that failed, and a run with no clear result, are not understood', () => {
  const events = [
    shell('ls x', 'No such file', 'failed'),
    shell('./go-on.sh', 'Oh', 'failed'),
    shell('pytest | wc', '3'),
  ];
  expect(overview(...events).notUnderstood).toEqual(['2', '3']);
});

test('a run whose output a filter took has no result, and CI that is pending was understood', () => {
  expect(checkRunsOf(shell('tsc | grep error | grep -v vendor', '')).map(describeResult)).toEqual([
    'No result recorded',
  ]);
  const { latestChecks, notUnderstood } = overview(shell('gh pr checks', 'build\tpending\t0\t'));
  expect([latestChecks.map(describeResult), notUnderstood]).toEqual([['Not seen to finish'], []]);
});

describe('a run whose exit status a pipe hides', () => {
  test.each([
    ['npm run lint 2>&1 | tail', '\n> kiln@1.0.0 lint\n> eslint .\n', 'lint passed'],
    ['npm run build 2>&1 | tail', '> make-it\nall written', 'build unknown'],
    ['pnpm build 2>&1 | tail -3', 'all written', 'build passed'],
    ['pnpm build 2>&1 | head -3', 'all written', 'build unknown'],
    ['pnpm --silent build 2>&1 | tail', 'all written', 'build unknown'],
    ['pnpm --filter kiln build 2>&1 | tail', 'No projects matched the filters', ''],
    ['bun run test 2>&1 | tail -2', ' 0 fail\nRan 9 tests across 2 files.', 'test passed'],
    ['bun run lint 2>&1 | tail', 'bad\nerror: script "lint" exited with code 1', 'lint failed'],
    ['rtk bun run test 2>&1 | tail', "error: unrecognized subcommand 'bun'", ''],
  ])('%s, printing %j', (command, output, expected) => {
    expect(verdicts(shell(command, output))).toBe(expected);
  });

  test('is judged by what stands between its headings', () => {
    const line =
      'tsc 2>&1 | head; echo "= lint ="; npm run lint 2>&1 | tail; echo "= web ="; npm run build 2>&1 | tail';
    const output = '= lint =\n✖ 2 problems (2 errors, 0 warnings)\n= web =\n✓ built in 2s';
    expect(verdicts(shell(line, output))).toBe('build passed, lint failed, build passed');
    expect(verdicts(shell(line, '✓ built in 2s'))).toBe('build unknown, lint unknown, build unknown');
  });
});

test('a runner that names the script that failed clears those before it', () => {
  const call = shell('bun run lint && bun run typecheck', 'error: script "typecheck" exited with code 2', 'failed');
  expect(verdicts(call)).toBe('lint passed, lint failed');
});

describe('a failure no longer stands', () => {
  const rows = (...events) => overview(...events).attention.map(({ kind }) => kind);
  const hook = (summary) => shell('git commit -m "Fire"', `${summary}\n[main 1a2b3c4] Fire`);

  test('once a git hook has run the tests, unless it ran only a few', () => {
    const failed = shell('npm test', FAILED, 'failed');
    expect(rows(failed, hook(PASSED))).toEqual([]);
    expect(rows(failed, hook('Tests: 1 passed, 1 total'))).toEqual(['check-failing']);
  });

  test('once the lint has passed with its fixes', () => {
    expect(rows(shell('npm run lint', 'bad', 'failed'), shell('npm run lint:fix', 'mended'))).toEqual([]);
  });

  test('once its formatter has run', () => {
    const { attention, trouble, latestChecks } = overview(
      shell('cargo fmt --check', 'Diff in a.rs', 'failed'),
      shell('cargo fmt'),
    );
    expect([attention, trouble, latestChecks]).toEqual([[], [], []]);
  });

  test('of a hook, once a commit has passed that hook', () => {
    const refused = shell('git commit -m "Fire"', FAILED, 'failed');
    expect(rows(refused, hook(''))).toEqual([]);
    expect(rows(shell('git push', FAILED, 'failed'), hook(''))).toEqual(['check-failing']);
    expect(rows(refused, shell('git commit -n -m "Fire"', '[main 1a2b3c4] Fire'))).toContain('check-failing');
  });

  test('only where the package that passed is the one that failed', () => {
    const failed = shell('pnpm --filter api exec tsc', 'error TS1: no', 'failed');
    expect(rows(failed, shell('pnpm --filter web exec tsc'))).toEqual(['check-failing']);
    expect(rows(failed, shell('pnpm --filter api exec tsc'))).toEqual([]);
  });

  test('where it only ran in the wrong folder', () => {
    expect(rows(shell('cargo test', 'error: could not find `Cargo.toml` in `/p`', 'failed'))).toEqual([]);
  });

  test('beside that of its whole suite', () => {
    expect(rows(shell('jest', FAILED, 'failed'), shell('jest a.test.js', FAILED, 'failed'))).toEqual(['check-failing']);
  });

  test('once the same package has passed from another folder', () => {
    const run = 'pnpm --filter kiln test';
    expect(rows(shell(run, FAILED, 'failed'), shell(`cd docs && ${run}`, PASSED))).toEqual([]);
  });
});
