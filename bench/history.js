// Statistics and search over a heavy user's home, and how they grow with the number of sessions.
import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { appendFileSync, rmSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { heavyHome, homeOf } from './inputs/index.js';
import { COMMAND, compare, installed, runNode, show, verdict, WORK } from './measure.js';

export const OWN = join(WORK, 'history');
/** A rare word, an identifier, words that nearly every generated session has, two questions, and words of code. */
const QUERIES = [
  'ENDMARKER',
  'SessionHookController',
  'error',
  'session hook',
  'why did the session hook return an error',
  'where did we limit the retries of the import job',
  'const await',
];

const ours = (home, ...args) => runNode([COMMAND, ...args], { HOME: home, VIBE_REPLAY_HOME: OWN });
const bare = () => runNode(['-e', '0']);

function cold(home, ...args) {
  rmSync(OWN, { recursive: true, force: true });
  return ours(home, ...args);
}

function ripgrep(home, query) {
  const start = performance.now();
  const { error } = spawnSync(
    'rg',
    ['-i', '-l', '--hidden', '-F', query, join(home, '.claude'), join(home, '.cursor')],
    { stdio: 'ignore' },
  );
  return { ms: error ? Number.NaN : performance.now() - start, mb: Number.NaN };
}

function benchStats(home) {
  const ccusage = [installed('ccusage', '18'), 'daily', '--offline', '--json'];
  const args = ['stats', '--source', 'claude-code', '--json'];
  const first = compare(
    { ccusage: () => runNode(ccusage, { HOME: home }), 'stats, cold': () => cold(home, ...args) },
    1,
  );
  const warm = compare({ 'stats, warm': () => ours(home, ...args) }, 9);
  console.log('\nStatistics of the Claude Code sessions in a heavy home');
  show({ ...first, ...warm });
  verdict('cold against ccusage', first['stats, cold'].ms / first.ccusage.ms, 1 / 3, '×');
  verdict('warm against ccusage', (100 * warm['stats, warm'].ms) / first.ccusage.ms, 2.5, '%');
  console.log('  ours:', JSON.stringify(JSON.parse(ours(home, ...args).stdout).totals.tokens));
  console.log('  ccusage:', JSON.stringify(JSON.parse(first.ccusage.stdout).totals));
}

/** `--project /` takes in every project, as `stats` does. */
function benchLessons(home) {
  ours(home, 'lessons', '--project', '/');
  const warm = compare(
    { 'stats, warm': () => ours(home, 'stats'), 'lessons, warm': () => ours(home, 'lessons', '--project', '/') },
    9,
  );
  console.log('\nLessons of the whole of that home');
  show(warm);
  verdict('lessons against stats', warm['lessons, warm'].ms / warm['stats, warm'].ms, 2, '×');
}

function afterGrowth(home) {
  const listed = JSON.parse(ours(home, 'list', '--json', '--source', 'claude-code').stdout);
  const { path } = listed.find((session) => statSync(session.path).size < 1e6);
  const { size } = statSync(path);
  appendFileSync(
    path,
    `${JSON.stringify({ type: 'user', uuid: randomUUID(), message: { role: 'user', content: 'One more' } })}\n`,
  );
  const result = ours(home, 'search', 'ENDMARKER');
  truncateSync(path, size);
  ours(home, 'search', 'ENDMARKER');
  return result;
}

export function benchSearch(home) {
  const first = compare(
    { 'first index': () => cold(home, 'search', 'ENDMARKER'), 'one session grew': () => afterGrowth(home) },
    1,
  );
  const searches = QUERIES.flatMap((query) => [
    [`search ${query}`, () => ours(home, 'search', query)],
    [`rg -il ${query}`, () => ripgrep(home, query)],
  ]);
  const warm = compare({ ...Object.fromEntries(searches), 'node -e 0': bare }, 9);
  console.log('\nSearching the whole of that home');
  show({ ...first, ...warm });
  verdict('peak memory of the first index', first['first index'].mb, 600, ' MB');
  for (const query of QUERIES)
    verdict(`"${query}" against node -e 0`, warm[`search ${query}`].ms / warm['node -e 0'].ms, 10, '×');
}

export async function benchHistory() {
  for (const count of [300, 3000]) {
    const home = await homeOf(count, 0.2, 30);
    const first = compare(
      { 'stats, cold': () => cold(home, 'stats'), 'first index': () => cold(home, 'search', 'ENDMARKER') },
      1,
    );
    console.log(`\n${count} sessions of 0.2 MB`);
    show({
      ...first,
      ...compare(
        { 'stats, warm': () => ours(home, 'stats'), 'search, warm': () => ours(home, 'search', 'ENDMARKER') },
        7,
      ),
    });
  }
  const home = await heavyHome();
  benchStats(home);
  benchLessons(home);
}
