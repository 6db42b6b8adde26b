// A database of OpenCode 2: a session, its fork and its sub-agent.
import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { DATABASE } from '../../packages/discovery/src/assistants/opencode/testing.ts';
import { PIXEL, writeDatabase } from '../../packages/discovery/src/testing.ts';
import { damageValue } from './mutate.js';

const SCHEMA = `CREATE TABLE session_v2 (id, parent_id, fork_session_id, directory, title, time_updated);
  CREATE TABLE session_message (id, session_id, type, seq, time_created, data);`;

const tool = (name, input, text, metadata = {}) => ({
  type: 'tool',
  name,
  state: { status: 'completed', input, content: [{ type: 'text', text }], metadata },
});

const MESSAGES = [
  ['user', { text: 'Fix it', files: [{ mime: 'image/png', data: PIXEL }] }],
  [
    'assistant',
    {
      model: { id: 'm' },
      tokens: { input: 100, output: 20, reasoning: 10 },
      content: [
        tool('read', { path: 'a' }, 'Read file a, lines 4-4\n4: two'),
        tool('edit', { path: 'a', oldString: 'two', newString: '2' }, '', {
          files: [{ patch: '@@ -4 +4 @@\n-two\n+2\n' }],
        }),
        tool('shell', { command: 'make' }, 'Exited with code 3', { exit: 3 }),
        tool('subagent', {}, '<subagent sessionID="c">\nFound\n</subagent>', { sessionID: 'c' }),
        { type: 'text', text: 'Done' },
      ],
    },
  ],
  ['synthetic', { text: '<system-reminder>Mind</system-reminder>' }],
  ['shell', { command: 'ls', output: { output: 'a b' } }],
  ['compaction', { status: 'completed', summary: 'So far' }],
  ['idle', { outcome: 'interrupted' }],
];

const SESSIONS = [
  ['a', null, null, '/srv/app', 'First', 2000],
  ['b', null, 'a', '/srv/app', 'Fork', 2000],
  ['c', 'a', null, '/srv/app', 'Agent', 2000],
];

const rowsOf = ([id]) =>
  MESSAGES.map(([type, data], seq) => [`${id}${seq}`, id, type, seq, seq, { ...data, time: { created: seq } }]);

export async function writeOpenCode2(home, random) {
  // A table has no place for a row that lost its shape.
  const damaged = (rows, most) =>
    damageValue(rows, random, most)
      .filter((row) => Array.isArray(row) && row.length === 6)
      .map((row) => Array.from(row, (cell) => cell ?? null));
  const path = await writeDatabase(join(home, DATABASE), SCHEMA, {
    session_v2: damaged(SESSIONS, 2),
    session_message: damaged(SESSIONS.flatMap(rowsOf), 30),
  });
  // A file that has only just changed is waited for.
  utimesSync(path, 1, 1);
}
