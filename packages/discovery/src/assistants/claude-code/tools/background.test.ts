import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { removeScratch, scratch, tool, transcript, user } from '../../../testing.ts';
import { open } from '../../testing.ts';

afterAll(removeScratch);

async function buildAfter(...records) {
  const start = tool('Bash', { command: 'make' }, 'Command running in background with ID: b1. Output is being written');
  return (await open(join(scratch({ 's.jsonl': transcript([start, ...records]) }), 's.jsonl'))).events[0];
}

const notification = (status, ending) =>
  `<task-notification><task-id>b1</task-id><status>${status}</status><summary>Background command "exit code 9" ${ending}</summary></task-notification>`;

test('a command that was only started, or was stopped, has no outcome', async () => {
  expect(await buildAfter()).toMatchObject({ outcome: 'unknown', output: null });
  expect(await buildAfter(user(notification('killed', 'was stopped')))).toMatchObject({ outcome: 'unknown' });
});

test('a notification ends it, even one that was never delivered', async () => {
  const content = notification('failed', 'failed with exit code 3');
  for (const record of [user(content), { type: 'queue-operation', operation: 'enqueue', content }])
    expect(await buildAfter(record)).toMatchObject({ outcome: 'failed', exitCode: 3 });
});

test('reading its file gives its output', async () => {
  const read = tool('Read', { file_path: '/tmp/c/tasks/b1.output' }, '1\tbuilt');
  const call = await buildAfter(user(notification('completed', 'completed (exit code 0)')), read);
  expect(call).toMatchObject({ outcome: 'ok', exitCode: 0, output: 'built', outputNote: null });
});

test('a poll gives its outcome and output', async () => {
  const result = '<status>completed</status>\n<exit_code>2</exit_code>\n<output>\n<status>no</status>\n</output>';
  const call = await buildAfter(tool('TaskOutput', { task_id: 'b1' }, result));
  expect(call).toMatchObject({ outcome: 'failed', exitCode: 2, output: '<status>no</status>' });
});

test('an older client’s polls add up', async () => {
  const poll = (result) => tool('BashOutput', { bash_id: 'b1' }, result);
  const call = await buildAfter(
    poll('<status>running</status>\n<stdout>\none\n</stdout>'),
    poll('<status>failed</status>\n<exit_code>1</exit_code>\n<stderr>\ntwo\n</stderr>'),
  );
  expect(call).toMatchObject({ outcome: 'failed', exitCode: 1, output: 'one\ntwo' });
});

test('printing its file gives its output, unless the line prints more', async () => {
  const print = (rest) => tool('Bash', { command: `tail -5 "/tmp/c/tasks/b1.output"${rest}` }, 'built');
  expect(await buildAfter(print(''))).toMatchObject({ output: 'built' });
  expect(await buildAfter(print('; ls'))).toMatchObject({ output: null });
});
