// Shapes of work in which a step could cost more for each one before it.
import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { homeOf, rewritingSession, sessionOfFiles } from './inputs/index.js';
import { COMMAND, compare, runNode, show, verdict, WORK } from './measure.js';

const OUTPUT = join(WORK, 'ours.html');
const OWN = join(WORK, 'project');

const replay = (file) => () => runNode([COMMAND, file, '-o', OUTPUT, '--no-open']);

function tenfold(title, programs) {
  const results = compare(programs, 5);
  const [small, large] = Object.values(results);
  console.log(`\n${title}, median of 5`);
  show(results);
  verdict('ten times the size', large.ms / small.ms, 10, '×');
}

export async function benchProject() {
  const stats = (home) => () => {
    rmSync(OWN, { recursive: true, force: true });
    return runNode([COMMAND, 'stats'], { HOME: home, VIBE_REPLAY_HOME: OWN });
  };
  tenfold('Cold stats of one project', {
    '200 sessions': stats(await homeOf(200, 0.05, 1)),
    '2,000 sessions': stats(await homeOf(2000, 0.05, 1)),
  });
}

export async function benchFiles() {
  tenfold('A replay with an rm for every five edited files', {
    '1,000 files': replay(await sessionOfFiles(1000)),
    '10,000 files': replay(await sessionOfFiles(10_000)),
  });
}

function measureRewrites(file, how) {
  const results = compare({ replay: replay(file) }, 3);
  console.log(
    `\nA file of 10,000 lines rewritten 100 times, ${how}: ${(statSync(file).size / 1e6).toFixed(0)} MB, median of 3`,
  );
  show(results);
  verdict('output against the input', statSync(OUTPUT).size / statSync(file).size, 0.15, '×');
  verdict('peak memory', results.replay.mb, 300, ' MB');
}

export async function benchRewrites() {
  measureRewrites(await rewritingSession(false), 'with only the new text recorded');
  measureRewrites(await rewritingSession(true), 'with the old text and a diff too');
}
