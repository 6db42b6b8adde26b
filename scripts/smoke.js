// npm run smoke: the built command's main paths, under the Node that runs this. It assumes nothing of POSIX.
import assert from 'node:assert/strict';
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { root } from './checkout.js';

const COMMAND = join(root, 'dist', 'vibe-replay.cjs');
const DEMO = 'd3e0a7c1-5b42-4f6e-9a18-2c7b90e4f001';
/** Enough of them that indexing starts its worker threads. */
const COPIES = 40;
const WARNING = /\(node:\d+\)|unrecognized flag|illegal value/i;

const home = realpathSync.native(mkdtempSync(join(tmpdir(), 'smoke-')));
process.on('exit', () => rmSync(home, { recursive: true, force: true, maxRetries: 5 }));
const { PATH, SystemRoot } = process.env;
const env = { HOME: home, USERPROFILE: home, TEMP: home, PATH, SystemRoot };
const options = { cwd: join(home, 'project'), env, timeout: 120_000 };

mkdirSync(options.cwd);
cpSync(join(root, 'fixtures/claude-code'), join(home, '.claude'), { recursive: true });
cpSync(join(root, 'fixtures/cursor/home'), home, { recursive: true });
const sessions = join(home, '.claude/projects/-home-dev-shop-api');
const demo = readFileSync(join(sessions, `${DEMO}.jsonl`), 'utf8');
for (let copy = 0; copy < COPIES; copy++) {
  const id = String(copy).padStart(8, '0') + DEMO.slice(8);
  writeFileSync(join(sessions, `${id}.jsonl`), demo.replaceAll(DEMO, id));
}
const git = (...args) =>
  execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=t@example.com', ...args], options);
git('init', '--quiet');
git('commit', '--allow-empty', '-m', 'Start');

function check(command, expected) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [COMMAND, ...command.split(' ')], options);
  assert.equal(status, 0, `${command}: ${stderr}`);
  assert.doesNotMatch(`${stderr}`, WARNING);
  assert.doesNotMatch(`${stdout}`, WARNING);
  assert.match(`${stdout}${stderr}`, expected);
  console.log(`ok ${command}`);
}

/** Starts a command that keeps running, and hands `use` the first line that it prints. */
async function checkServer(command, input, use) {
  const child = spawn(process.execPath, [COMMAND, ...command.split(' ')], options);
  const [closed, stderr] = [once(child, 'close'), text(child.stderr)];
  try {
    child.stdin.write(input);
    const { value } = await createInterface(child.stdout)[Symbol.asyncIterator]().next();
    await use(value ?? assert.fail(await stderr));
  } finally {
    child.kill();
    await closed;
  }
  assert.doesNotMatch(await stderr, WARNING);
  console.log(`ok ${command}`);
}

console.log(`Node ${process.version} on ${process.platform}`);
check('d3e0 --no-open', /Wrote replay\.html/);
check('export replay.html --format markdown', /Add discount codes to checkout/);
check('list --json', new RegExp(DEMO));
check('search discount --json', /"excerpt"/);
check('stats', /^Total /m);
check('migrate --yes', /claude --resume/);
check('migrate --undo --yes', /[Rr]emoved/);
check('archive d3e0 --json', new RegExp(DEMO));
check('link add d3e0 HEAD --json', new RegExp(DEMO));
check('why HEAD --json', new RegExp(DEMO));

const params = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'smoke', version: '1' } };
await checkServer('mcp', `${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'initialize', params })}\n`, (line) =>
  assert.equal(JSON.parse(line).result.serverInfo.name, 'vibe-replay'),
);
await checkServer('serve --port 0 --no-open', '', async (address) => {
  const response = await fetch(address, { redirect: 'manual' });
  assert.ok(response.status < 400, `The dashboard answered ${response.status}.`);
  await response.body?.cancel();
});
