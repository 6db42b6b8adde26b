import { expect, test } from 'vitest';
import { SessionBuilder } from '../session/builder.ts';
import { agent, call } from '../testing.ts';
import { fileHunks } from './hunks.ts';
import { withoutWholeFiles } from './whole-files.ts';

const FILE = Array.from({ length: 40 }, (_, index) => `line ${index}.\n`).join('');
const EDITED = FILE.replace('line 5.', 'five');

function shared(...steps) {
  const builder = new SessionBuilder();
  const calls = steps.map(({ action = 'modify', before, after, context, output = '' }) => {
    const edit = { path: '/app/a', action, hunks: fileHunks(before ?? '', after ?? '', context) };
    builder.contents.record(edit, { before, after });
    return call('edit', { edits: [edit], output });
  });
  return withoutWholeFiles(builder.finish({ id: 'a', source: 'a', assistant: 'A', title: '' }, [agent(calls)]));
}

test.each([
  ['deleted', [{ action: 'delete', before: FILE, after: null }]],
  [
    'edited, then deleted',
    [
      { before: FILE, after: EDITED },
      { action: 'delete', before: EDITED, after: null },
    ],
  ],
  ['quoted in the result', [{ before: FILE, after: EDITED, output: `Saved:\n${EDITED}` }]],
  ['saved with LF', [{ before: FILE.replaceAll('\n', '\r\n'), after: EDITED }]],
  ['saved with CRLF', [{ before: FILE, after: EDITED.replaceAll('\n', '\r\n') }]],
  ['recorded with all of it as context', [{ before: FILE, after: EDITED, context: 99 }]],
  [
    'overwritten, put back and edited',
    [
      { action: 'write', after: 'new\n' },
      { before: FILE, after: EDITED },
    ],
  ],
])('an untouched line stays out of a file that was %s', (name, steps) => {
  const text = JSON.stringify(shared(...steps));
  expect(text).not.toContain('line 9.');
  if (name !== 'deleted') expect(text).toContain('+five');
});

test('a deleted file keeps its count, and one that the session created keeps its text', () => {
  const deletion = { action: 'delete', before: FILE, after: null };
  expect(shared(deletion).changes).toMatchObject([{ status: 'deleted', removed: 40, trimmed: true }]);
  expect(JSON.stringify(shared({ action: 'create', before: null, after: FILE }, deletion))).toContain('-line 9.');
});
