import { overviewOf, SessionBuilder, type SessionEvent } from '@vibe-replay/model';
import { expect, test } from 'vitest';
import { call, shell } from '../../../../model/src/testing.ts';
import { wholeFileEdit } from '../../kit/patch.ts';
import { addShellActions } from '../session.ts';

const create = (path: string) => call('edit', { edits: [wholeFileEdit(path, null, 'a\n').edit] });

function isRow(...events: SessionEvent[]): boolean {
  const about = { id: 'one', source: 'test', assistant: 'Test', title: '', project: '/p' };
  const session = addShellActions(new SessionBuilder().finish(about, events));
  return overviewOf(session).attention.some(({ kind }) => kind === 'destructive');
}

test.each([
  ['made', [shell('mkdir -p site/art')]],
  ['cloned', [shell('git clone --depth 1 ../other site')]],
  ['scaffolded', [shell('npm create vite@latest site -- --template react')]],
  ['found missing', [shell('ls site/art', "ls: cannot access 'site/art': No such file or directory", 'failed')]],
  ['filled', [create('/p/site/art/a.js'), shell('git status --short', '?? site/art/')]],
])('removing a folder that the session %s is no row', (_, before) => {
  expect(isRow(...before, shell('rm -rf site/art'))).toBe(false);
});

test.each([
  ['is below one that may have been there', [shell('mkdir -p site')]],
  ['could not be made', [shell('mkdir site/art', 'mkdir: site/art: File exists', 'failed')]],
  ['took in other files', [shell('mkdir site/art'), shell('mv drawings site/art/')]],
  ['only gained a file', [create('/p/site/art/a.js'), shell('git status --short', '?? site/art/a.js')]],
  ['git does not track', [shell('git status --short', '?? site/art/')]],
])('removing a folder that %s is a row', (_, before) => {
  expect(isRow(...before, shell('rm -rf site/art'))).toBe(true);
});

test('within one line, the order decides', () => {
  expect(isRow(shell('rm -rf art && mkdir art'))).toBe(true);
  expect(isRow(shell('mkdir art && rm -rf art'))).toBe(false);
});
