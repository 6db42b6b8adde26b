import fc from 'fast-check';
import { abandoned, agent, call, edit, note, prompt, read, reply, sessionOf, shell } from '../../model/src/testing.ts';

const PIECES = [
  ...[
    '```',
    '````',
    '~~~',
    '`',
    '``',
    '\n',
    '\n',
    '\n\n',
    '\r',
    '\t',
    '    ',
    ' ',
    ' ',
    '\\',
    '|',
    '\n|-|-|\n',
    'a',
    'é',
  ],
  ...[
    '# ',
    '> ',
    '- ',
    '1. ',
    '7) ',
    '- [x] ',
    '\n===',
    '\n---',
    '*',
    '**',
    '_',
    '~~',
    '[',
    ']',
    '](',
    ')',
    '!',
    '&',
    '$',
  ],
  ...['<!--', '-->', '</details>', '<details>', '</summary>', '<script>', '<img src=x>', '<pre>', '<', ']]>', '[a]: b'],
  ...[
    'http://x.test',
    'www.x.test',
    '![a](http://x.test/a)',
    '[a](javascript:b)',
    '\x1b[31m',
    '\0',
    '\u2028',
    '\ud800',
    '漢',
  ],
];

export const hostileText = fc.array(fc.constantFrom(...PIECES), { maxLength: 24 }).map((pieces) => pieces.join(''));

/** A session with this text in every place that holds text. */
export function sessionSaying(text) {
  const events = [
    prompt(`Go ${text}`),
    reply(text),
    reply(text, { type: 'thinking' }),
    { ...shell(text, text, 'failed'), description: text, outputNote: text },
    read(text, { output: text }),
    call('edit', {
      edits: [{ path: `p${text}`, action: 'modify', hunks: [{ oldStart: 1, newStart: 1, diff: `+${text}` }] }],
    }),
    call('web', { target: text, links: [{ title: text, url: text }] }),
    call('todo', { todos: [{ text, status: 'done' }], changed: null }),
    call('plan', { plan: text }),
    call('question', { questions: [{ text, options: [{ label: text, description: text }], answer: text }] }),
    call('mcp', { name: text, input: { text }, output: text }),
    agent([reply(text)], { task: text, brief: text, output: text }),
    abandoned([prompt(text)]),
    note('apiError', text),
    reply(text),
  ];
  const session = sessionOf(events, { title: text, branch: text, notes: [text], warnings: [text], leftOut: [text] });
  const { id, step } = session.events[0];
  const comment = { id: 'c', event: id, step, replyTo: null, author: text, time: '2026-01-01T00:00:00Z', text };
  return { ...session, comments: [comment] };
}

export const attributesOf = ({ attributes }) =>
  Object.fromEntries(
    attributes.map(({ key, value }) => [key, 'intValue' in value ? Number(value.intValue) : Object.values(value)[0]]),
  );

/** The spans in OTLP JSON Lines, each with its attributes as an object in `values`. */
export const spansIn = (text) =>
  text
    .split('\n')
    .filter(Boolean)
    .flatMap((line) => JSON.parse(line).resourceSpans[0].scopeSpans[0].spans)
    .map((span) => ({ ...span, values: attributesOf(span) }));

/** Two requests. The first has a decision, a failed test run and a commit, and the second changes CI. */
export const twoTasks = () => [
  prompt('An import shows nothing while it runs'),
  reply('It has no events. Shall it count rows as they arrive?'),
  prompt('yes'),
  edit('import.py'),
  shell('pytest', '=== 1 failed in 0.1s ===', 'failed'),
  edit('import.py'),
  shell('pytest', '=== 1 passed in 0.1s ==='),
  shell('git commit -am "Show the progress of an import"', '[main 1a2b3c4] Show the progress of an import'),
  reply('Rows are now counted. Try it with:\n\n```\nimport a.csv\n```'),
  prompt('Run the tests on every push as well'),
  edit('.github/workflows/ci.yml'),
  reply('They run on every push.'),
];
