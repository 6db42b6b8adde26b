// npm run disturb -- [--seed N] [--rounds N] [CASE…]: kills each command that writes, fills its disk, and runs two at once.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { CASES } from './disturb/cases.js';
import { furnish, home, isMounted, run, save, scratch, snapshot, usedBytes } from './disturb/home.js';

const { values, positionals } = parseArgs({
  options: { seed: { type: 'string', default: '1' }, rounds: { type: 'string', default: '5' } },
  allowPositionals: true,
});

/** From 1 to `most`, and the same whichever other cases are run. */
const pick = (most, ...key) =>
  1 +
  (createHash('sha256')
    .update([values.seed, ...key].join())
    .digest()
    .readUInt32BE() %
    Math.max(most, 1));

const isTemporary = (path) => /\.tmp|^tmp\/(?!\.keep)/.test(path);
/** A cache is judged by what the command prints. A dead run's empty claim on a lock goes when that lock is next taken. */
const isIgnored = (path) => /^\.cache\/|lock\//.test(path) && !isTemporary(path);

/** The files that are as in none of the `allowed` snapshots. */
function differences(now, ...allowed) {
  const paths = new Set([now, ...allowed].flatMap((files) => [...files.keys()]));
  return [...paths].filter((path) => !isIgnored(path) && !allowed.some((files) => files.get(path) === now.get(path)));
}

async function succeed(command, options) {
  const result = await run(command, options);
  if (result.status !== 0) throw new Error(`"${command}" failed: ${result.stderr}`);
  return result;
}

/** What the command does when it is left alone. */
async function observe({ before = [], command, rival = command }) {
  for (const step of before) await (typeof step === 'string' ? succeed(step) : step(home));
  const [reset, start, used] = [save(), snapshot(), usedBytes()];
  const count = join(scratch, 'count');
  const { stdout, time } = await succeed(command, { env: { COUNT_TO: count } });
  const [end, moments] = [snapshot(), Number(readFileSync(count, 'utf8'))];
  const bytes = Math.max(isMounted ? usedBytes() - used : 200_000, 16_384);
  await succeed(rival);
  const inTurn = [snapshot()];
  if (rival !== command) {
    reset();
    for (const each of [rival, command]) await succeed(each);
    inTurn.push(snapshot());
  }
  return { reset, start, end, inTurn, stdout, time, moments, bytes };
}

async function interrupt({ command, printsResult }, { start, end, stdout }, options) {
  const faults = [];
  const first = await run(command, options);
  if (options.room !== undefined && (first.status === null || /\n\s+at |unexpected/i.test(first.stderr)))
    faults.push(`no clear error: ${first.stderr}`);
  for (const path of differences(snapshot(), ...(first.status === 0 ? [end] : [start, end])))
    if (!isTemporary(path) && !isWholeList(path)) faults.push(`lost or half-written: ${path}`);
  const second = await succeed(command);
  for (const result of printsResult ? [first, second] : [])
    if (result.status === 0 && result.stdout !== stdout) faults.push('a different result');
  return [...faults, ...differences(snapshot(), end).map((path) => `wrong after another run: ${path}`)];
}

/** A list of what has been written so far is rightly somewhere between start and end, so it only has to be whole. */
function isWholeList(path) {
  try {
    const text = readFileSync(join(home, path), 'utf8');
    if (path.endsWith('site/index.html')) return text.trimEnd().endsWith('</html>');
    return /(manifest|integrations|machine|vibe-replay\/migrat.*)\.json$/.test(path) && Boolean(JSON.parse(text));
  } catch {
    return false;
  }
}

async function race({ command, rival = command, printsResult }, { inTurn, stdout }) {
  const results = await Promise.all([succeed(command), succeed(rival)]);
  const faults = differences(snapshot(), ...inTurn).map((path) => `not as when run in turn: ${path}`);
  return printsResult && results.some((result) => result.stdout !== stdout)
    ? [...faults, 'a different result']
    : faults;
}

furnish();
const refurnish = save();
console.log(`Seed ${values.seed}. A full disk is ${isMounted ? 'a tmpfs' : 'a limit on file size'}.`);
for (const name of positionals.length ? positionals : Object.keys(CASES)) {
  const each = CASES[name];
  if (!each) throw new Error(`There is no case ${name}. Choose from ${Object.keys(CASES).join(', ')}.`);
  refurnish();
  const calm = await observe(each);
  let count = 0;
  for (let round = 0; round < Number(values.rounds); round++) {
    const [moment, killAfter, room] = [calm.moments, calm.time, calm.bytes].map((most) => pick(most, name, round));
    const trials = {
      [`killed at moment ${moment} of ${calm.moments}`]: () => interrupt(each, calm, { env: { KILL_AT: moment } }),
      [`killed after ${killAfter} ms`]: () => interrupt(each, calm, { killAfter }),
      [`${room} bytes free`]: () => interrupt(each, calm, { room }),
      'two at once': () => race(each, calm),
    };
    for (const [label, trial] of Object.entries(trials)) {
      calm.reset();
      const faults = await trial().catch((error) => [error.message]);
      for (const fault of faults) console.log(`  ${name}, ${label}: ${fault.trim()}`);
      count += faults.length;
    }
  }
  console.log(`${name}: ${count ? 'FAILED' : 'ok'}`);
  if (count) process.exitCode = 1;
}
