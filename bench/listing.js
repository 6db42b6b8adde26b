// Listing and opening Cursor chats in large databases, and listing a heavy user's home.
import { execFileSync } from 'node:child_process';
import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { cursorDatabase, heavyHome } from './inputs/index.js';
import { COMMAND, compare, runNode, show, verdict, WORK } from './measure.js';

const CACHE = join(WORK, 'cache');

function cold(args, env) {
  rmSync(CACHE, { recursive: true, force: true });
  return runNode([COMMAND, ...args], { VIBE_REPLAY_HOME: CACHE, ...env });
}

const listed = (env) =>
  JSON.parse(
    execFileSync(process.execPath, [COMMAND, 'list', '--json'], {
      env: { HOME: CACHE, VIBE_REPLAY_HOME: CACHE, ...env },
      maxBuffer: 1e8,
    }),
  );

function benchDatabase(path) {
  const env = { CURSOR_DB_PATH: path };
  const chats = listed(env);
  // Both databases begin with the same chats, so their oldest is the same conversation.
  const { id } = chats.at(-1);
  const results = compare(
    {
      'list, no cache': () => cold(['list'], env),
      'one chat, no cache': () => cold([id, '-o', join(WORK, 'ours.html')], env),
    },
    7,
  );
  console.log(`\nstate.vscdb of ${(statSync(path).size / 1e9).toFixed(1)} GB, ${chats.length} chats, median of 7`);
  show(results);
  return {
    perChat: results['list, no cache'].ms / chats.length,
    mb: results['list, no cache'].mb,
    one: results['one chat, no cache'].ms,
  };
}

export async function benchListing() {
  const [small, large] = [await cursorDatabase(0.5), await cursorDatabase(5)].map(benchDatabase);
  verdict('peak memory of list', large.mb, 200, ' MB');
  verdict('time per chat against the small database', large.perChat / small.perChat, 2, '×');
  verdict('opening one chat against the small database', large.one / small.one, 1.25, '×');

  const env = { HOME: await heavyHome(), VIBE_REPLAY_HOME: CACHE };
  const first = compare({ 'list, no cache': () => cold(['list'], env) }, 3);
  const warm = compare(
    { 'list, cached': () => runNode([COMMAND, 'list'], env), 'node -e 0': () => runNode(['-e', '0']) },
    21,
  );
  console.log(`\nA heavy user's home, ${listed(env).length} sessions`);
  show({ ...first, ...warm });
  verdict('cached list against node -e 0', warm['list, cached'].ms / warm['node -e 0'].ms, 5, '×');
}
