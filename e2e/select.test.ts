import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { assistant, PIXEL, removeScratch, scratch, tool, transcript, user } from '../packages/discovery/src/testing.ts';
import { FORMATS } from '../packages/export/src/index.ts';
import { decodedReplay, exported, recordedHome, vibeReplay } from './command.ts';

afterAll(removeScratch);

const fileOf = (records) => join(scratch({ 's.jsonl': transcript(records) }), 's.jsonl');
const picture = { type: 'image', source: { type: 'base64', media_type: 'image/png', data: PIXEL } };
const edit = (originalFile, old_string, new_string, lines) =>
  tool('Edit', { file_path: '/srv/app/a.txt', old_string, new_string }, `Updated:\n${originalFile}`, {
    toolUseResult: { originalFile, structuredPatch: [{ oldStart: 1, newStart: 1, lines }] },
  });

const file = fileOf([
  { type: 'ai-title', aiTitle: 'TURN1 title' },
  user('TURN1 prompt'),
  edit('BASE\nold\n', 'old', 'TURN1 kept\nTURN1 replaced', [' BASE', '-old', '+TURN1 kept', '+TURN1 replaced']),
  tool('TaskCreate', { subject: 'TURN1 task' }, 'Task #1 created successfully', {
    toolUseResult: { task: { id: '1' } },
  }),
  user([{ type: 'text', text: 'Second prompt' }, picture]),
  assistant([{ type: 'thinking', thinking: 'THOUGHT' }]),
  { type: 'system', subtype: 'compact_boundary' },
  user('Earlier: TURN1, BASE and OUTPUT', { isCompactSummary: true }),
  edit('BASE\nTURN1 kept\nTURN1 replaced\n', 'TURN1 replaced', 'WRITTEN', [
    ' BASE',
    ' TURN1 kept',
    '-TURN1 replaced',
    '+WRITTEN',
  ]),
  tool('TaskUpdate', { taskId: '1', status: 'completed' }, 'Updated'),
  tool('Read', { file_path: '/srv/app/b.txt' }, '     1→READ'),
  tool('Bash', { command: 'make' }, 'OUTPUT'),
  assistant('Finished'),
  tool('mcp__files__write_file', { path: '/srv/app/c.txt', content: 'WRITTEN' }, 'READ'),
  tool('Bash', { command: `open data:image/png;base64,${PIXEL}` }, `{"screenshot":"${PIXEL}"}`),
]);

function written(format, args) {
  const { cwd, status, stderr } = vibeReplay(['export', file, '--with-files', '-f', format, '-o', 'out', ...args]);
  if (status !== 0) throw new Error(stderr);
  return decodedReplay(join(cwd, 'out')).replace(/<script id="viewer">[\s\S]*?<\/script>/, '');
}

test.each([
  [['--turns', '2'], ['TURN1'], ['WRITTEN', 'OUTPUT', 'Steps 1–3 were left out']],
  [
    ['--steps', '1,4-5,11'],
    ['WRITTEN', 'READ', 'BASE'],
    ['Finished', 'Steps 6–10 were left out'],
  ],
  [
    ['--omit', 'thinking,images'],
    ['THOUGHT', PIXEL],
    ['WRITTEN', 'BASE', 'Thinking was left out'],
  ],
  [
    ['--omit', 'tool-output'],
    ['OUTPUT', 'READ', 'BASE'],
    ['WRITTEN', 'Tool output was left out'],
  ],
  [
    ['--omit', 'file-contents'],
    ['WRITTEN', 'READ', 'BASE'],
    ['OUTPUT', 'a.txt', 'File contents were left out'],
  ],
])('%j leaves no trace of %j in any format', (args, absent, present) => {
  const whole = written('json', []);
  for (const text of absent) expect(whole).toContain(text);
  for (const format of Object.keys(FORMATS)) {
    const output = written(format, args);
    expect({ format, left: absent.filter((text) => output.includes(text)) }).toEqual({ format, left: [] });
    if (['html', 'json'].includes(format)) expect(present.filter((text) => !output.includes(text))).toEqual([]);
  }
});

test('steps keep their numbers, and the figures cover only what is kept', () => {
  const options = { home: recordedHome() };
  const [whole, first, rest] = [[], ['--turns', '1'], ['--turns', '2-']].map((args) =>
    exported(['d3e0', ...args], options),
  );
  const [marker, ...kept] = rest.events;
  expect(marker).toMatchObject({ step: '1', kind: 'leftOut' });
  expect(kept.map(({ id, step }) => [id, step])).toEqual(
    whole.events.slice(-kept.length).map(({ id, step }) => [id, step]),
  );
  expect(first.stats.costUsd + rest.stats.costUsd).toBeCloseTo(whole.stats.costUsd, 5);
  expect(first.changes).toEqual([]);
  expect(first.updatedAt < rest.startedAt).toBe(true);
  expect([first.startedAt, rest.updatedAt]).toEqual([whole.startedAt, whole.updatedAt]);
  expect(rest.overview.tasks[0].step).toBe(kept[0].step);
});

test('an excerpt counts only its own missing sub-agents', () => {
  const agent = (prompt) => tool('Task', { prompt }, 'Seen');
  const records = [
    user('Look twice'),
    agent('a1'),
    agent('a2'),
    user('Again'),
    agent('a3'),
    user('Thanks'),
    assistant('Bye'),
  ];
  const path = join(scratch({ 'one.jsonl': transcript(records) }), 'one.jsonl');
  const notesOf = (turns) => exported([path, '--turns', turns]).notes.join();
  expect(['1-3', '2', '3'].map(notesOf)).toEqual([
    expect.stringContaining('of 3 sub-agents'),
    expect.stringContaining('of 1 sub-agent '),
    '',
  ]);
});

test('a secret that only a left-out step gives away is masked in the rest', () => {
  const path = fileOf([user('DB_PASSWORD=tr0ub4dor-x9'), assistant('Noted'), user('Log in with tr0ub4dor-x9')]);
  expect(exported([path, '--turns', '2']).title).toBe('Log in with [masked:secret]');
});

test('--title survives a selection', () => {
  expect(exported([file, '--turns', '2', '-t', 'Mine']).title).toBe('Mine');
});

test.each([
  [['--steps', '5-2'], 2, /not a range/],
  [['--steps', '0'], 2, /not a range/],
  [['--omit', 'replies'], 2, /cannot be omitted/],
  [['--steps', '1', '--turns', '1'], 2, /cannot be used with/],
  [['--turns', '3'], 1, /ends at turn 2/],
])('%j is refused, and nothing is written', (args, status, cause) => {
  const result = vibeReplay(['export', file, ...args]);
  expect(result).toMatchObject({ status, stderr: expect.stringMatching(cause) });
  expect(readdirSync(result.cwd)).toEqual([]);
});

function commentedCopy(args) {
  const session = exported([file, ...args]);
  const { id, step } = session.events[0];
  const comments = [
    { id: 'c1', event: id, step, replyTo: null, author: 'Ann', time: '2026-01-02T00:00:00.000Z', text: 'Why?' },
  ];
  const path = join(scratch(), 'copy.json');
  writeFileSync(path, JSON.stringify({ ...session, comments }));
  return path;
}

test('the default name never replaces a commented replay', () => {
  const { cwd } = vibeReplay(['export', commentedCopy([])]);
  const before = readFileSync(join(cwd, 'replay.html'), 'utf8');
  vibeReplay(['export', file], { cwd });
  expect(readdirSync(cwd).sort()).toEqual(['replay-2.html', 'replay.html']);
  expect(readFileSync(join(cwd, 'replay.html'), 'utf8') === before).toBe(true);
});

test('merging brings back no step that the first copy lacks, and says what it lost', () => {
  const excerpt = join(vibeReplay(['export', file, '--turns', '2']).cwd, 'replay.html');
  const { stdout, stderr } = vibeReplay(['export', excerpt, commentedCopy([]), '-f', 'json']);
  expect(stdout).not.toMatch(/TURN1|Why/);
  expect(stderr).toMatch(/1 comment in .* left out/);
});

test('a line that a left-out command wrote is not shown being removed', () => {
  const path = fileOf([
    user('Write it'),
    tool('Bash', { command: "cat > a.txt <<EOF\nHEREDOC line\nEOF\necho 'QUOTED line' >> a.txt" }),
    user('Change it'),
    edit('HEREDOC line\nQUOTED line\n', 'HEREDOC line\nQUOTED line', 'new', ['-HEREDOC line', '-QUOTED line', '+new']),
  ]);
  const session = exported([path, '--turns', '2']);
  expect(session.changes[0].hunks[0].diff).toBe('-[left out]\n-[left out]\n+new');
  expect(JSON.stringify(session)).not.toMatch(/HEREDOC|QUOTED/);
});

test('an excerpt is cut again by the original numbers, and its time skips the gaps', () => {
  const options = { home: recordedHome() };
  const excerpt = join(vibeReplay(['export', 'd3e0', '--turns', '2-3'], options).cwd, 'replay.html');
  expect(exported([excerpt, '--turns', '3']).events).toEqual(exported(['d3e0', '--turns', '3'], options).events);
  const [one, other, both] = ['5-9', '30-33', '5-9,30-33'].map(
    (steps) => exported(['d3e0', '--steps', steps], options).stats.activeMs,
  );
  expect(both).toBe(one + other);
});

test('a comment on a marker is merged onto the step where the marker starts', () => {
  const { comments, events } = exported([file, commentedCopy(['--turns', '2'])]);
  expect(comments).toMatchObject([{ event: events[0].id, step: '1' }]);
});
