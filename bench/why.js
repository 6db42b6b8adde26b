// `why` in a repository of 10,000 commits, on the heavy home with a warm index.
import { execFileSync } from 'node:child_process';
import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { OWN } from './history.js';
import { COMMAND, compare, runNode, show, verdict, WORK } from './measure.js';

const COMMITS = 10_000;
const env = { PATH: process.env.PATH, HOME: WORK };

const git = (cwd, args, input) => execFileSync('git', args, { cwd, env, input, maxBuffer: 1e9 });

/** Filler in 200 files, and halfway through one file that a session wrote. */
function makeRepository(folder, path, content, start) {
  rmSync(folder, { recursive: true, force: true });
  git(WORK, ['init', '-q', '-b', 'main', folder]);
  const data = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const commits = Array.from({ length: COMMITS }, (_, n) => {
    const [name, text] =
      n === COMMITS / 2 ? [path, content] : [`src/file${n % 200}.js`, `export const value = compute(${n});\n`];
    return `commit refs/heads/main\ncommitter Sam <sam@example.org> ${start + n * 600} +0000\n${data(`Change ${n}`)}M 100644 inline ${name}\n${data(text)}`;
  });
  git(folder, ['fast-import', '--quiet'], commits.join(''));
  git(folder, ['checkout', '-q', '-f', 'main']);
}

/** A file that a small session wrote. */
function someNewFile(ours) {
  for (const { id, path } of JSON.parse(ours('list', '--json', '--source', 'claude-code').stdout)) {
    if (statSync(path).size > 1e6) continue;
    const { changes, updatedAt } = JSON.parse(ours('export', id, '-f', 'json', '--no-redact').stdout);
    const change = changes.find(({ status, knownBy }) => status === 'created' && !knownBy);
    if (change) return { change, updatedAt };
  }
  throw new Error('No small session wrote a file.');
}

export function benchWhy(home) {
  const ours = (...args) => runNode([COMMAND, ...args], { ...env, HOME: home, VIBE_REPLAY_HOME: OWN });
  const { change, updatedAt } = someNewFile(ours);
  // A folder of the same name is taken for the session's checkout.
  const [, name, path] = /([^/]+)\/(src\/.*)/.exec(change.path);
  const folder = join(WORK, name);
  makeRepository(folder, path, change.hunks[0].diff.replace(/^\+/gm, ''), Math.floor(Date.parse(updatedAt) / 1000));

  const why = (target) => () => ours('why', target, '--repo', folder, '--json');
  const blame = () => {
    const start = performance.now();
    git(folder, ['blame', '-L1,1', '--', path]);
    return { ms: performance.now() - start, mb: 0 };
  };
  const targets = { 'why FILE:LINE': `${path}:1`, 'why FILE': path, 'why COMMIT': `HEAD~${COMMITS / 2 - 1}` };
  const programs = Object.entries(targets).map(([label, target]) => [label, why(target)]);
  const results = compare(
    { ...Object.fromEntries(programs), 'git blame': blame, 'node -e 0': () => runNode(['-e', '0']) },
    7,
  );
  console.log(`\nLinks in a repository of ${COMMITS} commits`);
  show(results);
  for (const label of Object.keys(targets)) {
    if (!JSON.parse(results[label].stdout).length) throw new Error(`${label} found no session.`);
    verdict(
      `${label} beyond blame, against node -e 0`,
      (results[label].ms - results['git blame'].ms) / results['node -e 0'].ms,
      15,
      '×',
    );
  }
}
