// Each target writes damaged input into a home, and gives a path if that one file or folder is to be opened.
import { execFileSync } from 'node:child_process';
import { readFileSync, utimesSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import * as cursor from '../../packages/discovery/src/assistants/cursor/testing.ts';
import { FIXTURES, writeFiles } from '../../packages/discovery/src/testing.ts';
import { filesBelow } from '../../packages/platform/src/files.ts';
import { damageBytes, damageJson, damageText, damageValue, pick } from './mutate.js';
import { writeOpenCode2 } from './opencode.js';
import { BASH, POWERSHELL, shellSession } from './shell.js';

const fixtures = (folder) => filesBelow(join(FIXTURES, folder));
const damageFile = (path, random) =>
  random(3) ? damageJson(readFileSync(path, 'utf8'), random, 40) : damageBytes(readFileSync(path), random);
const single = (home, name, content) => join(writeFiles(home, { [name]: content }), name);

const oneFileOf =
  (paths, damage = damageFile) =>
  (home, random) => {
    const path = pick(paths, random);
    return single(home, basename(path), damage(path, random));
  };

const homeOf =
  (...sources) =>
  (home, random) => {
    const root = join(pick(sources, random), 'home');
    for (const path of fixtures(root))
      single(home, relative(join(FIXTURES, root), path), random(2) ? damageFile(path, random) : readFileSync(path));
  };

const PATCH = `*** Begin Patch\n*** Add File: a\n+one\n+two\n*** Update File: a\n*** Move to: b\n@@\n one\n-two\n+2\n*** Delete File: c\n*** End Patch`;
const DIFF = '@@ -1,2 +1,2 @@\n one\n-two\n+2\n\\ No newline at end of file\n';
const TEXT = `user:\n<user_query>\nFix it\n</user_query>\n\nassistant:\n[Thinking] Look first.\nI will.\n[Tool call] Write
  path: /srv/a\n  contents: one\ntwo\n[Tool call] StrReplace\n  path: /srv/a\n  old_string: two\n  new_string: 2
[Tool call] Shell\n  command: git commit -m a\n\n[Tool result] Shell\n\nassistant:\n<think>Fine</think>Done.\n`;
const STEPS = [
  { 1: { 1: 'Done', 2: 1780000000000 } },
  {
    2: {
      12: { 1: { 1: '/srv/a' }, 2: { 1: { 6: 'one\ntwo\n', 7: 'one\n2\n' } } },
      57: 'a',
      59: 1780000000000,
      60: 1780000000250,
    },
  },
  { 2: { 12: { 1: { 1: '/srv/a' }, 2: { 1: { 5: DIFF } } } } },
  { 2: { 1: { 1: { 1: 'make' }, 2: { 2: { 3: 2, 5: 'out', 6: 'error', 7: 30 } } } } },
  { 2: { 5: { 1: { 1: 'a' }, 2: { 1: { 4: { 2: { 3: { 1: { 1: 'a', 2: { 1: 3, 2: 'hit' } } } } } } } } } },
];

const transcript = (home, ending, content) =>
  single(home, `.cursor/projects/srv/agent-transcripts/t.${ending}`, content);

/** The numbers of a message, at the ends of their range. */
const withWildNumbers = (message, random) =>
  JSON.parse(JSON.stringify(message), (_, value) =>
    typeof value === 'number' ? pick([value, -1, 2 ** 53, 2 ** 62, -(2 ** 62)], random) : value,
  );

/** A log of these pages whose checksums hold, so that the damage to its fields is believed. */
function sealedLog(database, random) {
  const sums = [0, 0];
  const wild = (value) => (random(15) ? value : pick([0, 1, 2, 512, 65536, 2 ** 31, 2 ** 32 - 1], random));
  const words = (...values) => Buffer.from(Uint32Array.from(values).buffer).swap32();
  const seal = (bytes) => {
    for (let at = 0; at < bytes.length; at += 4) {
      const side = (at / 4) % 2;
      sums[side] = (sums[0] + sums[1] + bytes.readUInt32BE(at)) >>> 0;
    }
    return words(...sums);
  };
  const size = database.readUInt16BE(16);
  const header = words(0x377f0683, 3007000, wild(size), 0, 7, 9);
  const pieces = [header, seal(header)];
  for (let page = 1; page * size <= database.length; page++) {
    const content = Buffer.from(database.subarray((page - 1) * size, page * size));
    if (!random(4)) content[pick([random(120), size - 1 - random(600)], random)] = random(256);
    const fields = words(wild(page), wild(database.length / size));
    pieces.push(fields, words(7, 9), seal(Buffer.concat([fields, content])), content);
  }
  return Buffer.concat(pieces);
}

const BUBBLES = [
  cursor.asked('Fix it'),
  cursor.toolBubble('run_terminal_cmd', { command: 'make' }, { output: 'ok', exitCode: 0 }),
  cursor.said('Done'),
];

function pageOf(name) {
  // Without the viewer's script and the grammars, which the reader never looks at.
  const page = readFileSync(join(FIXTURES, 'formats', name), 'utf8').replace(/>[^<]{20000,}/g, '>');
  return (home, random) => {
    const damagePart = (base64) =>
      gzipSync(damageJson(gunzipSync(Buffer.from(base64, 'base64')).toString(), random, 2)).toString('base64');
    const html = page.replace(/(?<=">)H4sI[^<]*/g, (part) => (random(4) ? part : damagePart(part)));
    return single(home, name, random(4) ? html : damageText(html, random));
  };
}

const LOGS = ['claude-code/projects', 'codex', 'copilot-cli', 'cursor', 'gemini', 'pi']
  .flatMap(fixtures)
  .filter((path) => path.endsWith('.jsonl'));

/** Makes the home a repository with two of Entire's checkpoints, on its branch or under a ref of their own. */
function checkpoints(home, random) {
  const [ref, folder] = pick(
    [
      ['refs/heads/entire/checkpoints/v1', 'a1/b2c3d4e5f6/'],
      ['refs/entire/checkpoints/f6/a1b2c3d4e5f6', ''],
    ],
    random,
  );
  for (const number of [0, 1]) {
    const metadata = JSON.stringify({ session_id: `session-${random(2)}`, created_at: '2026-01-01T00:00:00Z' });
    const log = Buffer.from(damageFile(pick(LOGS, random), random));
    const cut = random(log.length);
    writeFiles(join(home, 'tree', `${folder}${number}`), {
      'metadata.json': random(2) ? metadata : damageJson(metadata, random, 2),
      'full.jsonl': log.subarray(0, cut),
      'full.jsonl.001': log.subarray(cut),
    });
  }
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], { cwd: home })
      .toString()
      .trim();
  git('init', '-q', '--template=');
  git('--work-tree', 'tree', 'add', '-A');
  git('update-ref', ref, git('commit-tree', '-m', 'Checkpoint', git('write-tree')));
}

export const TARGETS = {
  claude: oneFileOf(fixtures('claude-code/projects').filter((path) => /api.[\da-f-]+\.jsonl$/.test(path))),
  codex: oneFileOf(fixtures('codex').filter((path) => /rollout.*l$/.test(path))),
  zstd: oneFileOf(fixtures('codex/compressed'), (path, random) => damageBytes(readFileSync(path), random)),
  'operation-log': homeOf('copilot'),
  gemini: homeOf('gemini'),
  cline: homeOf('cline', 'roo', 'kilo'),
  windsurf: homeOf('windsurf'),
  pi: homeOf('pi'),
  'copilot-cli': homeOf('copilot-cli'),
  cowork: homeOf('claude-cowork'),
  'opencode-2': writeOpenCode2,
  checkpoints,
  folder(home, random) {
    for (const name of ['a', 'b', 'more/c', 'more/d'])
      single(home, `raw/${name}.jsonl`, damageFile(pick(LOGS, random), random));
    return join(home, 'raw');
  },
  bash: (home, random) => single(home, 'bash.jsonl', shellSession(BASH, random)),
  powershell: (home, random) => single(home, 'powershell.jsonl', shellSession(POWERSHELL, random)),
  text: (home, random) => transcript(home, 'txt', damageText(TEXT, random)),
  patch(home, random) {
    const content = [PATCH, PATCH].map((patch) => ({
      type: 'tool_use',
      name: 'ApplyPatch',
      input: damageText(patch, random),
    }));
    return transcript(home, 'jsonl', [{ role: 'assistant', message: { content } }]);
  },
  protobuf(home, random) {
    const encode = (message) => cursor.proto(withWildNumbers(message, random));
    const damaged = (bytes) => (random(4) ? bytes : damageBytes(bytes, random));
    return cursor.writeStore(home, 'chat', '/srv', (put) => {
      const turn = {
        1: put(damaged(encode({ 1: 'Fix it', 25: 1 }))),
        2: STEPS.map((step) => put(damaged(encode(step)))),
      };
      return { 8: put(damaged(cursor.proto({ 1: turn }))) };
    });
  },
  editor: (home, random) =>
    cursor.writeEditor(
      home,
      Object.fromEntries(
        Object.entries(damageValue(cursor.chatRows('chat', BUBBLES), random)).map(([key, row]) => [
          key,
          JSON.stringify(row ?? null),
        ]),
      ),
    ),
  async wal(home, random) {
    const path = await cursor.writeEditor(home, cursor.chatRows('chat', BUBBLES));
    const log = sealedLog(readFileSync(path), random);
    single(home, `${cursor.GLOBAL}-wal`, random(4) ? log : damageBytes(log, random));
    // A file that has only just changed is waited for.
    utimesSync(path, 1, 1);
    return path;
  },
  replay: pageOf('replay-1.html'),
  repeats: pageOf('replay-2.html'),
  review: pageOf('review-1.html'),
  json: oneFileOf([join(FIXTURES, 'formats/export-1.json')], (path, random) =>
    damageJson(readFileSync(path, 'utf8'), random, 2),
  ),
};
