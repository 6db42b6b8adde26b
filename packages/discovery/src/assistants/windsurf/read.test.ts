import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { findSessions } from '@vibe-replay/catalogue';
import { commitsOf, statsOf } from '@vibe-replay/model';
import { afterAll, expect, test } from 'vitest';
import { openFile } from '../../listing/open.ts';
import { addShellActions } from '../../shell/session.ts';
import { FIXTURES, hostAt, removeScratch, scratch } from '../../testing.ts';
import { checked, jsonLinesIn, withAnyFields } from '../testing.ts';
import { recognise } from './locate.ts';
import { encryptedFolder, transcriptsFolder } from './places.ts';
import { readSession } from './read.ts';

afterAll(removeScratch);

const ID = 'd15a7f30-64c8-4e19-b2a7-90c5e3f1a001';
const FIXTURE = join(FIXTURES, `windsurf/home/.windsurf/transcripts/${ID}.jsonl`);
const text = readFileSync(FIXTURE, 'utf8');
const step = (type, body, status = 'done') => ({ type, status, [type]: body });
const read = (lines) => readSession(join(scratch({ 't.jsonl': lines }), 't.jsonl'));

test('a transcript gives its prompts, calls, net change and commit', () => {
  const session = readSession(FIXTURE);
  expect(session).toMatchObject({ id: ID, project: '/home/dev/seed-bank', startedAt: null, warnings: [] });
  expect(statsOf(session)).toMatchObject({ prompts: 2, toolCalls: 6, toolErrors: 1, tokens: null });
  expect(session.events[3]).toMatchObject({ startLine: 1, output: 'SOWING_MONTHS = {\n    "leek": 3,\n}' });
  expect(session.changes).toMatchObject([
    { path: '/home/dev/seed-bank/sowing.py', basis: 'net', added: 1, removed: 0 },
  ]);
  expect(commitsOf(addShellActions(session).events)).toMatchObject([{ sha: '7c20d5e' }]);
});

test('the parts of a file that an edit left alone stay out of the events', () => {
  const before = `unseen\n${'line\n'.repeat(10)}`;
  const { events } = read([
    step('code_action', { path: '/a/b', original_content: before, new_content: `${before}end\n` }),
  ]);
  expect(JSON.stringify(events)).toContain('+end');
  expect(JSON.stringify(events)).not.toContain('unseen');
});

test('refusals and errors are outcomes, and unknown steps are generic calls', () => {
  const { events, changes } = read([
    step('run_command', { command: 'make', user_rejected: true }),
    step('code_action', { path: '/a/b', new_content: 'x', acknowledgement_type: 'ACKNOWLEDGEMENT_TYPE_REJECT' }),
    step('list_resources', { server_name: 'notes' }, 'error'),
    step('deploy', { site: 'a' }, 'running'),
  ]);
  expect(events.map(({ kind, outcome }) => `${kind} ${outcome}`)).toEqual([
    'shell rejected',
    'edit rejected',
    'mcp failed',
    'other unknown',
  ]);
  expect(changes).toEqual([]);
});

test('without commands, the project is the folder that holds the edits', () => {
  const edits = ['src/a.js', 'docs/b.md'].map((name) =>
    step('code_action', { path: `file:///c%3A/my%20app/${name}`, new_content: 'x' }),
  );
  expect(read(edits).project).toBe('c:\\my app');
});

test('a byte order mark, CRLF and a torn line cost only that line', () => {
  const session = read(`\ufeff${text.replaceAll('\n', '\r\n')}{"status":"do`);
  expect(session.events).toEqual(readSession(FIXTURE).events);
  expect(session.warnings).toEqual(['Line 12 is not valid JSON and was skipped.']);
});

test('fields of any shape give a valid session', () =>
  withAnyFields(jsonLinesIn(FIXTURE), (lines) => checked(read(lines))));

test.each([
  ['linux', '/home/a', '/home/a/.windsurf/transcripts', '/home/a/.codeium/windsurf/cascade'],
  ['darwin', '/Users/a', '/Users/a/.windsurf/transcripts', '/Users/a/.codeium/windsurf/cascade'],
  ['win32', 'C:\\Users\\a', 'C:\\Users\\a\\.windsurf\\transcripts', 'C:\\Users\\a\\.codeium\\windsurf\\cascade'],
])('its folders on %s are in the home', (platform, home, ...folders) => {
  const host = hostAt(home, { platform });
  expect([transcriptsFolder(host), encryptedFolder(host)]).toEqual(folders);
});

test('a transcript is recognised by its content', async () => {
  const folder = scratch({ 'copy.pb': text });
  expect(await openFile(join(folder, 'copy.pb'), hostAt(folder))).toMatchObject([{ source: 'windsurf' }]);
  expect(recognise(join(FIXTURES, 'edge/clean.jsonl'))).toBeNull();
});

test('encrypted conversations are counted and explained', async () => {
  const bytes = Buffer.from([200, 7, 0, 123, 255, 10, 91]);
  const cascade = '.codeium/windsurf/cascade';
  const home = scratch({
    [`${cascade}/a.pb`]: bytes,
    [`${cascade}/b.pb`]: bytes,
    '.windsurf/transcripts/t.jsonl': text,
  });
  const { listings, bySource } = await findSessions(hostAt(home), { source: 'windsurf' });
  expect(listings).toMatchObject([{ id: 't', title: 'Add parsnips to the sowing calendar.' }]);
  expect(bySource[0].skipped).toEqual([
    {
      path: join(home, cascade),
      failed: false,
      reason: expect.stringMatching(/^2 encrypted.*hooks install --client windsurf/),
    },
  ]);
  await expect(openFile(join(home, cascade, 'a.pb'), hostAt(home))).rejects.toThrow(
    /encrypts.*\n.*hooks install --client windsurf/,
  );
});

test('Devin’s own database is named as not read', async () => {
  const home = scratch({ '.local/share/devin/cli/sessions.db': '' });
  const { bySource } = await findSessions(hostAt(home), { source: 'windsurf' });
  expect(bySource[0].skipped).toMatchObject([{ reason: expect.stringContaining('does not read') }]);
});
