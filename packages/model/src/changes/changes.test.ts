import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { abandoned, agent, edit, sessionOf } from '../testing.ts';
import { changesOf, contentAt } from './changes.ts';
import { Contents, replaceText } from './contents.ts';
import { patchText } from './patch-text.ts';
import { withoutBases } from './whole-files.ts';

const contents = new Contents();
function recorded(content, { path = '/p/a.txt', action = 'modify', ...more } = {}) {
  const call = edit(path, more, action);
  contents.record(call.edits[0], content);
  return call;
}
const replace = (old, text, before, more) =>
  recorded({ before, apply: (content) => replaceText(content, old, text, false) }, more);
const create = (path, after) => recorded({ after }, { path, action: 'create' });
const changes = (...events) => changesOf(sessionOf(events).events, contents, '/p');
const history = ({ versions }) => versions.map((_, index) => contentAt(versions, index));
const NUMBERS = Array.from({ length: 30 }, (_, index) => `line ${index + 1}.\n`).join('');

test('the net diff drops what was undone, and each hunk names the steps that wrote it', () => {
  const [change] = changes(
    replace('line 2.', 'two', NUMBERS),
    replace('line 15.', 'trial'),
    replace('line 28.', 'last'),
    replace('trial', 'line 15.'),
  );
  expect(change).toMatchObject({ status: 'modified', basis: 'net', added: 2, removed: 2 });
  expect(change.hunks.map(({ steps }) => steps)).toEqual([['1'], ['3']]);
});

test('after a file is put back as it was, a hunk names no step from before that', () => {
  const [change] = changes(replace('line 2.', 'trial', NUMBERS), replace('line 2.', 'two', NUMBERS));
  expect(change.hunks.map(({ steps }) => steps)).toEqual([['2']]);
});

test('a sub-agent’s edits count; failed, rejected and abandoned ones do not', () => {
  const [change] = changes(
    replace('a', 'failed', 'a\n', { outcome: 'failed' }),
    replace('a', 'rejected', 'a\n', { outcome: 'rejected' }),
    abandoned([replace('a', 'rewound', 'a\n')]),
    agent([replace('a', 'b', 'a\n')]),
  );
  expect(change.steps).toEqual(['4.1']);
  expect(history(change)).toEqual(['a\n', 'b\n']);
});

test('with no base, there is no net diff and no whole file', () => {
  const [change] = changes(replace('a', 'b'));
  expect(change.basis).toBe('edits');
  expect(history(change)).toEqual([undefined, undefined]);
});

test('an edit that does not fit the rebuilt file leaves it unknown', () => {
  expect(history(changes(create('/p/a.txt', 'a\n'), replace('formatted', 'b'))[0])).toEqual([null, 'a\n', undefined]);
});

test('a change between two edits is kept and flagged', () => {
  const [change] = changes(replace('a', 'b', 'a\n'), replace('b', 'c', 'b\nby hand\n'));
  expect(change.changedOutside).toBe(true);
  expect(history(change).at(-1)).toBe('c\nby hand\n');
});

test('without bases, only the session’s own files stay whole', () => {
  const all = withoutBases(changes(replace('a', 'b', 'a\n'), create('/p/new.txt', 'new\n')));
  expect(all.map(({ versions }) => versions?.length)).toEqual([undefined, 2]);
});

const text = fc
  .array(fc.constantFrom('a\n', 'b\n', '\n', 'c\r\n', 'é😀', '-- x\n', '\\ y\n'), { maxLength: 25 })
  .map((lines) => lines.join(''));
const rewrites = (states) =>
  changes(...states.slice(1).map((after, index) => recorded({ before: states[index], after })));

test('every version of a file comes back exactly', () => {
  fc.assert(
    fc.property(fc.array(text, { minLength: 2 }), (states) => {
      expect(history(rewrites(states)[0])).toEqual(states);
    }),
    { seed: 1 },
  );
});

test('git applies any net diff to its base', () => {
  const cwd = mkdtempSync(join(tmpdir(), 'vibe-replay-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  fc.assert(
    fc.property(text, text, (before, after) => {
      fc.pre(before !== after);
      writeFileSync(join(cwd, 'a.txt'), before);
      const input = patchText(rewrites([before, after]), '/p');
      execFileSync('git', ['apply'], { cwd, input, stdio: 'pipe', env: { HOME: cwd, PATH: process.env.PATH } });
      expect(readFileSync(join(cwd, 'a.txt'), 'utf8')).toBe(after);
    }),
    { seed: 1, numRuns: 60 },
  );
});

test('a new file whose content is lost has no removed lines', () => {
  const withDiff = (diff, action) => {
    const call = edit('/p/new.txt', {}, action);
    call.edits[0].hunks.push({ oldStart: 1, newStart: 1, diff });
    return call;
  };
  expect(changes(withDiff('+a\n+b', 'create'), withDiff('-b\n+c\n+d', 'modify'))).toMatchObject([
    { status: 'created', basis: 'edits', added: 3, removed: 0 },
  ]);
});
