import { expect, test } from 'vitest';
import { shell } from '../testing.ts';
import { commitsOf } from './commits.ts';

const commits = (...events) => commitsOf(events).map(({ sha, subject }) => `${sha} ${subject}`);

test('quiet commits take their hashes from a log in the same call', () => {
  const line = 'git commit -qm "Add logs" a && git commit -qm "Add glazes" b && git log --oneline -3';
  expect(commits(shell(line, '2222222 Add glazes\n1111111 Add logs\n0000000 Older'))).toEqual([
    '1111111 Add logs',
    '2222222 Add glazes',
  ]);
});

test('an amend that keeps its message replaces the commit, unless that was pushed', () => {
  const first = shell('git commit -m "Add logs"', '[main 1111111] Add logs');
  const amend = shell('git commit -q --amend --no-edit && git log --oneline -1', '2222222 Add logs');
  expect(commits(first, amend)).toEqual(['2222222 Add logs']);
  expect(commits(first, shell('git push'), amend)).toHaveLength(2);
});

test('a rebase replaces the commit that it makes again', () => {
  const first = shell('git commit -m "Add logs"', '[main 1111111] Add logs');
  expect(commits(first, shell('git rebase --continue', '[detached HEAD 2222222] Add logs'))).toEqual([
    '2222222 Add logs',
  ]);
});

test('a commit stands when only its push failed', () => {
  expect(commits(shell('git commit -qm Logs && git push', 'error: failed to push', 'failed'))).toEqual(['null Logs']);
});

test.each([
  ['git add .env && git commit -qm Logs; git status', 'The following paths are ignored by…', 'ok'],
  ['git commit -qm Logs | tail', 'nothing to commit', 'ok'],
  ['sleep 500; git commit -qm Logs', 'Command timed out', 'failed'],
  ['git commit --dry-run -m Logs', '', 'ok'],
  ['cat old.log', '[main 1111111] Logs', 'ok'],
])('%s made none', (command, output, outcome) => expect(commits(shell(command, output, outcome))).toEqual([]));

test('a report is read when its branch is masked', () => {
  expect(commits(shell('git commit -m Logs', '[[masked:user]/logs 1111111] Logs'))).toEqual(['1111111 Logs']);
});

test.each([
  ['git reset --soft main', ['3333333 Add pots']],
  ['git reset --soft $(git merge-base HEAD main)', ['3333333 Add pots']],
  ['git reset --soft 1111111', ['1111111 Add logs', '3333333 Add pots']],
  ['git reset HEAD~1', ['1111111 Add logs', '3333333 Add pots']],
  ['git reset HEAD~1 -- a.js', ['1111111 Add logs', '2222222 Add clay', '3333333 Add pots']],
  ['git reset --hard origin/main', ['1111111 Add logs', '2222222 Add clay', '3333333 Add pots']],
])('%s leaves only the commits that it keeps', (reset, kept) => {
  const commit = (sha, subject) => shell(`git commit -m "${subject}"`, `[kiln ${sha}] ${subject}`);
  const before = [commit('1111111', 'Add logs'), commit('2222222', 'Add clay')];
  expect(commits(...before, shell(reset), commit('3333333', 'Add pots'))).toEqual(kept);
  expect(commits(...before, shell('git push'), shell(reset))).toHaveLength(2);
});

test('a forced push replaces the pushed commit that was amended', () => {
  const first = shell('git commit -m Logs && git push', '[main 1111111] Logs');
  const amend = shell('git commit --amend --no-edit', '[main 2222222] Logs');
  expect(commits(first, amend, shell('git push --force-with-lease'))).toEqual(['2222222 Logs']);
});

test('a pushed commit that was rebased and amended is one commit after the forced push', () => {
  const steps = [
    shell('git commit -m Logs && git push', '[kiln 1111111] Logs'),
    shell('git rebase --continue', '[detached HEAD 2222222] Logs\nSuccessfully rebased'),
    shell('git commit --amend --no-edit', '[kiln 3333333] Logs'),
  ];
  expect(commits(...steps)).toEqual(['1111111 Logs', '3333333 Logs']);
  expect(commits(...steps, shell('git push -f'))).toEqual(['3333333 Logs']);
});

test('a commit that a hook refused was not made, though a wrapper succeeded', () => {
  expect(commits(shell('rtk git commit -m "Add logs"', 'husky - pre-commit script failed (code 1)'))).toEqual([]);
});

test('a pushed commit that was reset stands until a push is forced', () => {
  const pushed = [shell('git commit -m "Add all"', '[main 1111111] Add all'), shell('git push')];
  const split = [shell('git reset 1111111^'), shell('git commit -m "Add logs"', '[main 2222222] Add logs')];
  expect(commits(...pushed, ...split)).toHaveLength(2);
  expect(commits(...pushed, ...split, shell('git push --force'))).toEqual(['2222222 Add logs']);
});

test('a commit whose result was not recorded says so', () => {
  expect(commitsOf([shell('git commit -m "Add logs"', null, 'unknown')])).toMatchObject([{ isUnconfirmed: true }]);
});
