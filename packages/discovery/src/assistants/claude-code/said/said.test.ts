import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { assistant, removeScratch, scratch, tool, transcript, user } from '../../../testing.ts';
import { open, outline } from '../../testing.ts';

afterAll(removeScratch);

const eventsOf = async (...records) =>
  (await open(join(scratch({ 's.jsonl': transcript(records) }), 's.jsonl'))).events;

test.each([
  ['Stop hook feedback:\nSave your notes.', { isMeta: true }, 'Stop hook', 'Save your notes.'],
  ['Stop hook feedback:\nSave your notes.', {}, 'Stop hook', 'Save your notes.'],
  ['Base directory for this skill: /s\n\n# Glaze', { isMeta: true, sourceToolUseID: 't' }, 'Skill', '# Glaze'],
  [
    'Another Claude session sent a message:\n<cross-session-message from="a">x &lt; y</cross-session-message>\nBe careful.',
    { isMeta: true, origin: { kind: 'peer' } },
    'Message from another agent',
    'x < y',
  ],
  [
    '<teammate-message id="a">\nOne\n</teammate-message>\n<teammate-message id="b">Two</teammate-message>',
    {},
    'Message from another agent',
    'One\n\nTwo',
  ],
  ['<scheduled-task name="n">Tidy up</scheduled-task>', {}, 'Scheduled task', 'Tidy up'],
  [
    '<task-notification><summary>Monitor event</summary><event>a &amp; b</event></task-notification>',
    {},
    'Background task',
    'Monitor event\na & b',
  ],
  ['Check again', { promptSource: 'system' }, 'Added by the client', 'Check again'],
])('%j is an automated notice, in its place', async (content, more, text, detail) => {
  expect(await eventsOf(user('go'), assistant('done'), user(content, more), assistant('noted'))).toMatchObject([
    { type: 'prompt' },
    { text: 'done' },
    { type: 'notice', kind: 'automated', text, detail },
    { text: 'noted' },
  ]);
});

test.each([
  ['\n\n<pasted_content id="3a">\nTypeError\n</pasted_content id="3a">\n\nwhy?', 'TypeError\n\nwhy?'],
  [
    '<uploaded_files>\n<file><file_path>/u/a.csv</file_path><file_uuid>1</file_uuid></file>\n</uploaded_files>\n\nSum it',
    'Sum it\n\n[Attached: /u/a.csv]',
  ],
  [
    'Implement the following plan:\n\n# Plan\n\nIf you need specific details from before exiting plan mode, read /a.jsonl',
    'Implement the following plan:\n\n# Plan',
  ],
  ['Stop hook feedback: what does this mean?', 'Stop hook feedback: what does this mean?'],
])('of %j, the person’s own words are the prompt', async (content, text) => {
  expect(await eventsOf(user(content, { origin: { kind: 'human' } }))).toMatchObject([{ type: 'prompt', text }]);
});

test('a reply follows the user’s command, not the instructions that it expands to', async () => {
  const command = user('<command-name>/review</command-name>');
  const events = await eventsOf(command, user('Review it all', { isMeta: true }), assistant('Fine'));
  expect(outline(events)).toEqual(['/review', 'Fine']);
});

test('a note that the user typed beside a choice is part of the answer', async () => {
  const toolUseResult = { answers: { 'Cone?': 'Six' }, annotations: { 'Cone?': { notes: 'but slowly' } } };
  const [call] = await eventsOf(tool('AskUserQuestion', { questions: [{ question: 'Cone?' }] }, '', { toolUseResult }));
  expect(call.questions[0].answer).toBe('Six\nbut slowly');
  toolUseResult.answers['Cone?'] = '(notes only)';
  const [noted] = await eventsOf(
    tool('AskUserQuestion', { questions: [{ question: 'Cone?' }] }, '', { toolUseResult }),
  );
  expect(noted.questions[0].answer).toBe('but slowly');
});
