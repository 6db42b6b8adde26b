import { afterAll, expect, test } from 'vitest';
import { removeScratch } from '../../../testing.ts';
import { API, answer, loadFiles, outline, result, sent, use } from '../testing.ts';

afterAll(removeScratch);

const TASK = sent(
  '<task>\nGo\n</task>',
  '<environment_details>\n# Current Working Directory (/srv/app (old)) Files\n</environment_details>',
);
const conversation = (...messages) => loadFiles({ [API]: [TASK, ...messages] });
const firstCall = async (...messages) => (await conversation(...messages)).events.find(({ type }) => type === 'tool');

test('XML values are raw, and a tool that is only mentioned is no call', async () => {
  const content = '<a href="?a&b">\n  <content>1 < 2</content>\n';
  const session = await conversation(
    answer(
      `<thinking>Use <write_to_file> here.</thinking>\nWriting.\n<write_to_file>\n<path>a.html</path>\n<content>\n${content}</content>\n</write_to_file>`,
    ),
  );
  expect(outline(session.events)).toEqual([
    'prompt: Go',
    'thinking: Use <write_to_file> here.',
    'reply: Writing.',
    'edit unknown',
  ]);
  expect(session.events[3]).toMatchObject({ input: { content }, edits: [{ path: '/srv/app (old)/a.html' }] });
});

test('results pair by id before order, and ids that a provider repeats stay apart', async () => {
  const calls = answer(use('a', 'read_file', { path: 'a' }), use('b', 'read_file', { path: 'b' }));
  const { events } = await conversation(
    calls,
    sent(result('b', 'B'), result('a', 'A')),
    calls,
    sent("[read_file for 'a'] Result:\nA2", "[read_file for 'b'] Result:", 'B2'),
  );
  expect(events.slice(1).map(({ output }) => output)).toEqual(['A', 'B', 'A2', 'B2']);
  expect(new Set(events.map(({ id }) => id)).size).toBe(5);
});

test.each([
  ['Command executed.\nOutput:\nexit code 3', 'unknown', null],
  [
    "Command executed in terminal within working directory '/a'. Command execution was not successful.\nExit code: 7\nOutput:\nno",
    'failed',
    7,
  ],
  ['{"status":"approved","feedback":"Fine"}\n\nCommand executed in terminal. Exit code: 0\nOutput:\nError: x', 'ok', 0],
  ["Command is still running in the user's terminal.", 'unknown', null],
  ['The user denied this operation.', 'rejected', null],
  ['{"status":"denied","feedback":"No"}', 'rejected', null],
  ['The tool execution failed with the following error:\n<error>\nx\n</error>', 'failed', null],
  ['Task was interrupted before this tool call could be completed.', 'unknown', null],
])('a command that answers %j is %s', async (text, outcome, exitCode) => {
  expect(await firstCall(answer(use('a', 'execute_command', { command: 'x' })), sent(result('a', text)))).toMatchObject(
    { outcome, exitCode },
  );
});

test('output that looks like a prompt is not one', async () => {
  const { events } = await conversation(
    answer(use('a', 'read_file', { path: 'a' })),
    sent(result('a', '<task>\nNot typed\n</task>')),
  );
  expect(outline(events)).toEqual(['prompt: Go', 'read ok']);
});

const block = '<<<<<<< SEARCH\n:start_line:4\n-------\nold\n=======\nnew\n>>>>>>> REPLACE';
test.each([
  ['replace_in_file', { path: 'a', diff: '<<<<<<< SEARCH\nold\n=======\nnew\n>>>>>>> REPLACE' }],
  ['apply_diff', { path: 'a', diff: block }],
  ['apply_diff', { args: `<file><path>a</path><diff><content><![CDATA[\n${block}\n]]></content></diff></file>` }],
  ['apply_diff', { files: [{ path: 'a', diff: block }] }],
  ['apply_patch', { patch: '*** Begin Patch\n*** Update File: a\n@@\n-old\n+new\n*** End Patch' }],
  ['edit', { file_path: 'a', old_string: 'old', new_string: 'new' }],
  ['search_and_replace', { path: 'a', operations: [{ search: 'old', replace: 'new' }] }],
])('%s with %j is a diff', async (name, input) => {
  const { changes } = await conversation(answer(use('a', name, input)), sent(result('a', 'Done')));
  expect(changes).toMatchObject([{ path: '/srv/app (old)/a', hunks: [{ diff: '-old\n+new' }] }]);
});

test('a file is compared as it was read and as it was saved, and a failed edit changes nothing', async () => {
  const { changes } = await conversation(
    answer(use('a', 'read_file', { path: 'a' })),
    sent(result('a', '1 | keep\n2 | old\n\n(File has 2 lines total.)')),
    answer(
      use('b', 'write_to_file', { path: 'a', content: "keep\n'new'" }),
      use('c', 'write_to_file', { path: 'b', content: 'b' }),
    ),
    sent(
      result('b', 'Saved.\n<final_file_content path="a">\nkeep\n"new"\n\n</final_file_content>'),
      result('c', 'The tool execution failed'),
    ),
  );
  expect(changes).toMatchObject([{ status: 'modified', basis: 'net', hunks: [{ diff: ' keep\n-old\n+"new"' }] }]);
});
