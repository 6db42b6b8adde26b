import { expect, test } from 'vitest';
import { overviewOf } from '../story/overview.ts';
import { call, prompt, sessionOf } from '../testing.ts';
import { changesOf } from './changes.ts';
import { Contents } from './contents.ts';
import { fileHunks } from './hunks.ts';

const patch = (...lines) => [{ action: 'modify', hunks: [{ oldStart: null, newStart: null, diff: lines.join('\n') }] }];
const whole = (action, after) => [{ action, hunks: fileHunks('', after) }, { after }];
const remove = (before?) => [{ action: 'delete', hunks: fileHunks(before ?? '', '') }, { before }];
const byCommand = (action) => [{ action, hunks: [], knownBy: 'name' }];

function sessionWith(...edits) {
  const contents = new Contents();
  const calls = edits.map(([rest, content = {}]) => {
    const edit = { path: '/p/a.txt', ...rest };
    contents.record(edit, content);
    return call('edit', { edits: [edit] });
  });
  const session = sessionOf([prompt('Change the file'), ...calls]);
  return { ...session, changes: changesOf(session.events, contents, '/p') };
}

const countsOf = (...edits) => sessionWith(...edits).changes.map(({ added, removed }) => `+${added} -${removed}`)[0];

test('a file that replaced unknown content has no count, in its task either', () => {
  const session = sessionWith(remove(), whole('create', 'a\nb\n'), remove(), whole('create', 'a\nb\nc\n'));
  const { changed, tasks } = overviewOf(session);
  expect(changed).toMatchObject({ files: 1, added: 0, removed: 0, uncounted: 1 });
  expect(tasks[0].lines).toBeNull();
  expect(countsOf(patch('-a', '+b'), whole('write', 'b\nc\n'))).toBe('+0 -0');
});

test('a line that is rewritten counts once, and one that is put back not at all', () => {
  expect(countsOf(patch('-one', '+two'), patch('-two', '+three'))).toBe('+1 -1');
  expect(countsOf(patch('-one', '+two', '+kept'), patch('-two', '+one', ' kept'))).toBe('+1 -0');
});

test('braces in unrelated places, and lines that one edit moves, do not cancel', () => {
  expect(countsOf(patch('+if (a) {', '+}'), patch('-if (b) {', '-}'))).toBe('+2 -2');
  expect(countsOf(patch('-first', ' second', '+first'))).toBe('+1 -1');
});

test('a file whose end is unknown counts from its base to its last known content, and on from there', () => {
  const rewritten = [remove('a\nb\nc\n'), whole('create', 'a\nb\nd\n'), remove(), whole('create', 'a\nb\ne\n')];
  expect(countsOf(...rewritten, byCommand('modify'), patch('+f'))).toBe('+2 -1');
  expect(countsOf(...rewritten, byCommand('write'))).toBe('+0 -0');
});

test('a file that may be new counts by its length, however often it is written', () => {
  expect(countsOf(whole('write', 'a\nb\n'), whole('write', 'a\nb\nc\n'), patch('-c', '+d'))).toBe('+3 -0');
  expect(countsOf(byCommand('write'), patch('+a'))).toBe('+0 -0');
});
