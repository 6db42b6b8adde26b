import { assistant, scratch, tool, transcript, user } from '../packages/discovery/src/testing.ts';
import { pathOf, uuid } from '../packages/history/src/testing.ts';

export const PROJECT = '/home/marisol/kiln';
/** Only its first mention shows it to be a secret. */
export const PASSWORD = 'Vq7tLm29xRw4Zk';

const records = (number) => [
  user(`Task ${number}`),
  ...tool('Bash', { command: 'cat .env' }, `DB_PASSWORD=${PASSWORD}`),
  ...tool(
    'Bash',
    { command: `pytest ${PROJECT}/tests` },
    `Exit code 1\nOSError: Permission denied: ${PROJECT}/run${number}.sock for ${PASSWORD} <b>`,
    { is_error: true },
  ),
  ...tool('Bash', { command: `uv run pytest ${PROJECT}/tests` }, '3 passed in 0.1s'),
  assistant('Done.', {
    message: {
      id: `msg_${number}`,
      model: 'claude-sonnet-4-5',
      usage: { input_tokens: 0, output_tokens: number * 1e4 },
    },
  }),
  ...(number < 3 ? [user('Never mock the database.')] : []),
];

/** Three sessions with one failure in common, and two of them with one correction. The last costs most. */
export const homeWithLessons = () =>
  scratch(
    Object.fromEntries(
      [1, 2, 3].map((number) => [
        pathOf(number),
        transcript(records(number), { sessionId: uuid(number), cwd: PROJECT }, `s${number}-`),
      ]),
    ),
  );
