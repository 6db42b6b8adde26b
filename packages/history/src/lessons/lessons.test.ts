import { assistant, removeScratch, tool, transcript, user } from '@vibe-replay/discovery/testing';
import { afterAll, expect, test } from 'vitest';
import { homeWith, pathOf, uuid } from '../testing.ts';
import { lessonJson, lessonsOf } from './lessons.ts';

afterAll(removeScratch);

const ok = (command, output = 'done') => tool('Bash', { command }, output);
const fails = (command, output) => tool('Bash', { command }, `Exit code 1\n${output}`, { is_error: true });
const edit = () => tool('Edit', { file_path: '/srv/app/a.py', old_string: 'a', new_string: 'b' }, 'Updated');
const thrice = (calls) => [1, 2, 3].map((number) => [user(`Task ${number}`), ...calls(number).flat()]);
const lessonsIn = async (sessions, files = {}) =>
  (await lessonsOf(await homeWith(sessions, files).open(), {})).map(lessonJson);

const noYaml = (number = 1) =>
  `  File "/tmp/w${number}/a.py", line ${number}\nModuleNotFoundError: No module named 'yaml'`;

test('a failure in three sessions is one lesson, whatever its paths and numbers, with what then worked', async () => {
  const sessions = thrice((number) => [
    fails(
      'rake spec',
      `/usr/lib/gems.rb:${number}:in 'find': Could not find 'rake' (13.${number}) in /w/t${number}/lock${number}`,
    ),
    ok('ls'),
    ok('asdf exec rake spec'),
  ]);
  const [lesson, ...others] = await lessonsIn(sessions);
  expect(others).toEqual([]);
  expect(lesson).toMatchObject({
    kind: 'failure',
    command: 'rake spec',
    fix: 'asdf exec rake spec',
    sessions: 3,
    calls: 3,
  });
  expect(lesson.text).toMatch(/^Could not find 'rake'/);
  expect(lesson.examples.map(({ sessionId }) => sessionId).sort()).toEqual([1, 2, 3].map(uuid));
  expect(lesson.examples[0]).toMatchObject({ step: '2', fixStep: '4' });
  expect(await lessonsIn(sessions.slice(1))).toEqual([]);
});

test.each([
  ['python3 a.py', () => [fails('python a.py', 'zsh:1: command not found: python'), ok('python3 a.py')]],
  ['uv run pytest', () => [fails('pytest -q', noYaml()), edit(), ok('uv run pytest')]],
  ['. .venv/bin/activate && pytest', () => [fails('pytest', noYaml()), ok('. .venv/bin/activate && pytest')]],
  ['cd web && npm test', () => [fails('npm test', 'npm error Missing script: "test"'), ok('cd web && npm test')]],
  ['pip install pyyaml', () => [fails('pytest', noYaml()), ok('pip install pyyaml'), ok('git status'), ok('pytest')]],
  ['TZ=UTC node a.js', () => [fails('node a.js', 'RangeError: bad hour'), ok('TZ=UTC node a.js')]],
  ['uv run pytest', () => [ok('pytest 2>&1 | tail', noYaml()), ok('uv run pytest 2>&1 | tail')]],
  [
    'rbenv exec ruby -c b.rb',
    () => [
      fails('ruby -c a.rb && ruby -c b.rb', 'b.rb:2: syntax error'),
      ok('rbenv exec ruby -c a.rb && rbenv exec ruby -c b.rb'),
    ],
  ],
  [
    "grep -r a --include='*.js' .",
    () => [
      ok('grep -r a --include=*.js . | head', '(eval):1: no matches found: --include=*.js'),
      ok('grep -r b .'),
      ok("grep -r a --include='*.js' . | head"),
    ],
  ],
  [
    'sed -E p a',
    () => [
      ok('sed -r p a | wc', "error: unexpected argument '-r' found"),
      ok('/bin/sed -r p a | wc', '/bin/sed: illegal option -- r'),
      ok('sed -E p a | wc'),
    ],
  ],
  [null, () => [fails('pytest', noYaml()), ok('uv run ruff check'), fails('uv run pytest', 'Killed')]],
  [null, () => [fails('python -V && pytest', noYaml()), ok('uv run python -V')]],
  [null, () => [fails('git push', 'fatal: Could not resolve host: forge'), ok('node a.js'), ok('git push')]],
])('the fix is %s', async (fix, calls) => {
  expect((await lessonsIn(thrice(calls))).map((lesson) => lesson.fix)).toEqual([fix]);
});

test.each([
  ['a red test', () => [fails('pytest', 'E  KeyError: 1\n=== 1 failed in 0.1s ==='), edit(), ok('uv run pytest')]],
  ['a test of an error', () => [fails('pytest', 'OSError: Permission denied\n=== 1 failed, 4 passed in 0.1s ===')]],
  ['a type error', () => [fails('tsc', "a.ts(1,1): error TS2304: Cannot find name 'b'."), edit(), ok('tsc')]],
  ['a module that is yet to be written', () => [fails('node a.js', "Error: Cannot find module './cart'")]],
  ['a search with no match', () => [fails('grep -r cart .', ''), ok('grep -ri cart .')]],
  ['a file that is not there', () => [fails('cat a.md', 'cat: a.md: No such file or directory')]],
  ['a server that is not up yet', () => [fails('curl localhost', 'curl: (7) Connection refused')]],
  ['an error that is only read', () => [ok('cat ci.log; make -n', noYaml())]],
  ['a pattern with no match', () => [fails('ls docs/*.md', '(eval):1: no matches found: docs/*.md')]],
  ['an error that a file speaks of', () => [ok('cat faq.md; node -v', 'If you see node: command not found')]],
  [
    'a call that was dropped for another',
    () => [
      tool('Bash', { command: 'sudo make' }, '<tool_use_error>Sibling tool call errored</tool_use_error>', {
        is_error: true,
      }),
      ok('make'),
    ],
  ],
  ['an error that stopped nothing', () => [ok('./report | tail', noYaml())]],
  [
    'a refusal',
    () => [tool('Bash', { command: 'make' }, 'Permission to use Bash: permission denied', { is_error: true })],
  ],
  [
    'a missed edit',
    () => [tool('Edit', { file_path: '/srv/app/a' }, 'File has not been read yet.', { is_error: true })],
  ],
  [
    'other missing programs',
    (number) => [fails(`./${'abcd'[number]}.sh`, `bash: ./${'abcd'[number]}.sh: No such file or directory`)],
  ],
])('%s is no lesson', async (_, calls) => {
  expect(await lessonsIn(thrice(calls))).toEqual([]);
});

const noPort = 'Error: listen EPERM: operation not permitted';

test('a command that passed once it left the sandbox says so', async () => {
  const outside = () => tool('Bash', { command: 'npm test', dangerouslyDisableSandbox: true }, 'done');
  expect(await lessonsIn(thrice(() => [fails('npm test', noPort), outside()]))).toMatchObject([
    { command: 'npm test', fix: 'npm test', outsideSandbox: true, fixedSessions: 3 },
  ]);
});

test('a call with two errors counts once, for the commoner', async () => {
  const both = thrice(() => [fails('npm test', `Cannot write the log: permission denied\n${noPort}`)]);
  expect(await lessonsIn([...both, [user('Task'), ...fails('npm test', noPort)]])).toMatchObject([
    { text: noPort, sessions: 4, calls: 4 },
  ]);
});

test('errors in the code that one other launch mends are one lesson', async () => {
  const sessions = thrice((number) => [
    fails('node a.js', `SyntaxError: Unexpected token ${['', 'using', 'await', 'import'][number]}`),
    ok('mise exec -- node a.js'),
  ]);
  expect(await lessonsIn(sessions)).toMatchObject([{ fix: 'mise exec -- node a.js', sessions: 3 }]);
});

test.each([
  [
    'error: the key is locked',
    'git commit …',
    () =>
      fails('git add a && git commit -m "A\n\nB"', 'error: the key is locked\nfatal: failed to write commit object'),
  ],
  ['Unknown skill: ship', 'Skill', () => tool('Skill', { skill: 'ship' }, 'Unknown skill: ship', { is_error: true })],
  [
    expect.stringContaining('Could not resolve to a Repository'),
    expect.stringMatching(/^gh pr list/),
    (number) => {
      const name = `${'abcd'[number]}/app`;
      return fails(`gh pr list -R ${name}`, `GraphQL: Could not resolve to a Repository with the name '${name}'.`);
    },
  ],
])('what is missing from the set-up is quoted with what met it: %#', async (text, command, call) => {
  expect(await lessonsIn(thrice((number) => [call(number)]))).toMatchObject([{ text, command, sessions: 3 }]);
});

test('sub-agents of one missing session make no lesson by themselves', async () => {
  const agents = (parentOf) => {
    const line = (type, payload) => ({ timestamp: '2026-01-02T03:04:05.000Z', type, payload });
    const files = [1, 2, 3].map((number) => {
      const source = { subagent: { thread_spawn: { parent_thread_id: uuid(parentOf(number)) } } };
      const call = { call_id: `call_${number}`, name: 'exec_command', arguments: '{"cmd":"pytest"}' };
      const output = `Process exited with code 1\nOutput:\n${noYaml()}`;
      return [
        `.codex/sessions/2026/01/02/rollout-2026-01-02T03-04-05-${uuid(number)}.jsonl`,
        [
          line('session_meta', { id: uuid(number), cwd: '/srv/app', source }),
          line('event_msg', { type: 'user_message', message: 'Review it' }),
          line('response_item', { type: 'function_call', ...call }),
          line('response_item', { type: 'function_call_output', call_id: call.call_id, output }),
        ],
      ];
    });
    return lessonsIn([], Object.fromEntries(files));
  };
  expect(await agents((number) => number + 4)).toHaveLength(1);
  expect(await agents(() => 9)).toEqual([]);
});

test('a failed call costs its share of the request that made it', async () => {
  const sessions = thrice((number) => {
    const message = {
      id: `msg_${'0'.repeat(20)}${number}`,
      model: 'claude-sonnet-4-5',
      usage: { input_tokens: 0, output_tokens: 2000 },
    };
    const [[first, failed], [second, listed]] = [fails('pytest', noYaml(number)), ok('ls')];
    for (const call of [first, second]) Object.assign(call.message, message);
    return [[first, second, failed, listed]];
  });
  expect(await lessonsIn(sessions)).toMatchObject([{ costUsd: 0.045, lowerBound: false }]);
});

test('steps that a fork repeats count once, and projects are not added up', async () => {
  const [first, second, third] = thrice(() => [fails('pytest', noYaml())]);
  const fork = transcript([...first, user('Go on')], { sessionId: uuid(3) }, 's1-');
  expect(await lessonsIn([first, second], { [pathOf(3)]: fork })).toEqual([]);
  expect(
    await lessonsIn([first, second, third], { [pathOf(4)]: fork.map((each) => ({ ...each, sessionId: uuid(4) })) }),
  ).toMatchObject([{ sessions: 3, calls: 3 }]);
  const elsewhere = transcript(third, { sessionId: uuid(3), cwd: '/srv/zoo' }, 's3-');
  expect(await lessonsIn([first, second], { [pathOf(3)]: elsewhere })).toEqual([]);
});

const said = (...prompts) => prompts.map((prompt) => [user('Add a cart'), assistant('Added.'), user(prompt)]);

test('a correction that recurs is quoted in each of its wordings', async () => {
  const [lesson, ...others] = await lessonsIn(
    said(
      "Good. Don't mock the database in tests.",
      'I told you: never mock the database!',
      'Do not rename the database.',
    ),
  );
  expect(others).toEqual([]);
  expect(lesson).toMatchObject({ kind: 'correction', fix: null, sessions: 2 });
  expect(lesson.examples.map(({ step, text }) => [step, text]).sort()).toEqual([
    ['3', "Don't mock the database in tests."],
    ['3', 'I told you: never mock the database!'],
  ]);
  expect(await lessonsIn(said('不要修改测试文件', '不要修改测试文件。'))).toHaveLength(1);
});

test('requests, talk and opening briefs are no corrections', async () => {
  const talk = ['Commit and push', "I don't know why the build is slow", "Don't do that"];
  const brief = () => [user('Review this. Do not edit files.'), assistant('Fine.')];
  expect(await lessonsIn([...said(...talk, ...talk), brief(), brief()])).toEqual([]);
});

test('the rules of a template that is sent again are no corrections', async () => {
  const template = `Open a pull request. ${'List each change and its reason. '.repeat(6)}Never push to the main branch.`;
  expect(await lessonsIn(said(template, template))).toEqual([]);
  expect(await lessonsIn(said(template, 'I said never push to main'))).toHaveLength(1);
});

test('the root folder holds every project', async () => {
  const library = await homeWith(thrice(() => [fails('pytest', noYaml())])).open();
  expect(await lessonsOf(library, { project: '/' })).toHaveLength(1);
});

test('the sessions of a folder are read once, even if no repository places them', async () => {
  const home = homeWith(thrice(() => [fails('pytest', noYaml())]));
  expect(await lessonsOf(await home.open(), { project: '/srv/app' })).toHaveLength(1);
  expect(home.loaded.toSorted()).toEqual([1, 2, 3].map(uuid));
});
