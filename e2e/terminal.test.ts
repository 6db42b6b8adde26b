import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { removeScratch, writeFiles } from '../packages/discovery/src/testing.ts';
import { code, World } from '../packages/history/src/links/testing.ts';
import { commandText } from '../packages/model/src/index.ts';
import { COMMAND, cleanEnv, vibeReplay } from './command.ts';

afterAll(removeScratch);

/** A window title, a cleared screen, red text, C1, a return, a backspace, a bell, and changes of direction. */
const CODES = '\x1b]0;t\x07\x1b[2J\x1b[31m\x9b2J\r\b\u202e\u2066\u200f';
const hostile = (word) => `${word}${CODES}end`;
const UNSAFE = /[\0-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]/g;
const ID = hostile('evil');
const FILE = `${hostile('tax')}.js`;
const CONTENT = `export const ${hostile('rate')} = lookup(order, 'country', 20);\n`;

let world: World;

beforeAll(() => {
  world = new World(hostile('shop'));
  const usage = { input_tokens: 5, output_tokens: 5 };
  const message = { id: 'm', role: 'assistant', model: hostile('model'), usage, content: hostile('zebra reply ') };
  const session = world
    .session(`${hostile('zebra prompt ')} DB_PASSWORD=a1b2c3d4e5`, world.root, {
      sessionId: ID,
      gitBranch: hostile('b'),
    })
    .record({ type: 'assistant', message }, { type: hostile('record') })
    .append(FILE, CONTENT)
    .append('stock.js', code('stock'));
  session.commit(hostile('subject'));
  const [{ path }] = JSON.parse(vibeReplay(['list', '--json'], { home: world.home }).stdout);
  renameSync(path, join(path, '..', `${ID}.jsonl`));
  writeFiles(world.home, {
    [`.cursor/projects/${hostile('shop')}/agent-transcripts/${hostile('chat')}.jsonl`]: ['user', 'assistant'].map(
      (role) => ({ role, message: { content: [{ type: 'text', text: hostile('chat ') }] } }),
    ),
    [`.claude/projects/shop/${hostile('damaged')}.jsonl`]: hostile('{'),
  });
});

const piped = (args) => vibeReplay(args, { home: world.home, cwd: world.root });

/** What a terminal is sent. With `NO_COLOR`, any colour in it is the session's. Ctrl-C ends a picker. */
async function inTerminal(args, env = { NO_COLOR: '1' }) {
  const line = `stty cols 200 rows 40; ${commandText([process.execPath, COMMAND, ...args])}`;
  const child = spawn('script', ['-qec', line, '/dev/null'], {
    cwd: world.root,
    env: { ...cleanEnv(world.home), ...env },
  });
  let shown = '';
  child.stdout.setEncoding('utf8').on('data', (text) => {
    shown += text;
    if (text.includes('Which session?')) child.stdin.write('\x03');
  });
  await once(child, 'close');
  // A progress bar redraws its line.
  return shown.replaceAll('\r\n', '\n').replaceAll('\r\x1b[K', '');
}

const REPORTS = [
  [['list', '--quality'], 'zebra'],
  [['search', 'zebra'], 'resume'],
  [['stats', '--by', 'model'], 'model'],
  [['stats', '--by', 'project'], 'end'],
  [['why', 'HEAD'], 'zebra'],
  [['scan', 'evil', '--with-files'], 'zebra'],
  [['doctor'], 'damaged'],
  [['archive'], 'session'],
  [['migrate', '--dry-run'], 'chat'],
  [['migrate', '--yes'], 'chat'],
  [['restore', 'evil', 'other.js'], 'tax'],
  [['export', 'evil', '--install', '--yes'], 'resume'],
];
const JSON_OUTPUTS = [
  ['list', '--json'],
  ['search', 'zebra', '--json'],
  ['stats', '--by', 'model', '--json'],
  ['why', 'HEAD', '--json'],
  ['scan', 'evil', '--json'],
  ['doctor', '--json'],
  ['export', 'evil', '--format', 'json'],
];
const DATA = [
  ['restore', 'evil', FILE],
  ['stats', '--by', 'model', '--csv'],
];

test.each(REPORTS)('%j prints no control code to a pipe', (args, word) => {
  const { stdout, stderr } = piped(args);
  expect(stdout + stderr).toContain(word);
  expect((stdout + stderr).match(UNSAFE)).toBeNull();
});

test('data in a pipe stays as it was', () => {
  expect(piped(DATA[0]).stdout).toBe(CONTENT);
  // A CSV is for a spreadsheet, and has no control code anywhere.
  expect(piped(DATA[1]).stdout).toContain('\u202e\u2066\u200fend');
  expect(JSON.parse(piped(['list', '--json']).stdout)).toContainEqual(
    expect.objectContaining({ id: ID, project: world.root }),
  );
});

test.each([CODES, 'it\'s \\n 100%s $(x) `y` !z "\t', 'two\nlines\n\n', '-n\x01' + '7'])(
  'a printed command is safe to see, and gives a shell %j',
  (text) => {
    const command = commandText(['printf', '%s', text]);
    expect(command.match(UNSAFE)).toBeNull();
    for (const shell of ['sh', 'bash']) expect(execFileSync(shell, ['-c', command], { encoding: 'utf8' })).toBe(text);
  },
);

// `script` takes other flags elsewhere.
describe.runIf(process.platform === 'linux')('in a terminal', () => {
  test.each(
    [
      ...REPORTS.map(([args]) => args),
      ...DATA,
      ['restore', 'evil', FILE, '-o', '/dev/tty'],
      ['export', 'evil', '--format', 'markdown', '--no-redact'],
      ['export', 'evil', '--format', 'claude-jsonl'],
      ['export', 'evil', '--format', 'otlp', '--content'],
    ].map((args) => [args]),
  )('%j prints no control code', async (args) => {
    const shown = await inTerminal(args);
    expect(shown).toMatch(/end|session/);
    expect(shown).not.toMatch(/--help|fault in vibe-replay/);
    expect(shown.match(UNSAFE)).toBeNull();
  });

  test.each(JSON_OUTPUTS.map((args) => [args]))('%j parses as it does from a pipe', async (args) => {
    const { stdout } = piped(args);
    const shown = await inTerminal(args);
    expect(stdout).toContain('\\u202e');
    expect((stdout + shown).match(UNSAFE)).toBeNull();
    expect(shown).toContain(stdout);
  });

  test.each([['list'], ['search', 'zebra'], ['why', 'HEAD'], ['doctor']])(
    '%s has its own colours only',
    async (...args) => {
      const shown = await inTerminal(args, { TERM: 'xterm' });
      expect(shown).toMatch(/\x1b\[[12]m/);
      // A slow run also draws and erases its progress.
      expect(shown.replace(/\x1b\[(?:1|2|22|3[1239])m|\r\x1b\[K/g, '').match(UNSAFE)).toBeNull();
    },
  );

  test('the picker shows none', async () => {
    const shown = await inTerminal([]);
    expect(shown).toContain('zebra');
    for (const code of ['\x1b]', '\x1b[2J', '\x9b', '\b', '\u202e', '\u2066', '\u200f'])
      expect(shown).not.toContain(code);
  });
});

test('the command that resumes a restored session goes to its folder', () => {
  const { id } = world.session('A session with a plain id').say('Yes.');
  piped(['archive']);
  rmSync(JSON.parse(piped(['list', '--json']).stdout).find((listing) => listing.id === id).path);
  const { stdout, stderr } = piped(['archive', 'restore', id]);
  expect((stdout + stderr).match(UNSAFE)).toBeNull();
  const script = `claude() { printf '%s|%s' "$PWD" "$2"; }; ${stdout}`;
  expect(execFileSync('sh', ['-c', script], { encoding: 'utf8' })).toBe(`${world.root}|${id}`);
});
