// `review` of a branch whose every line a session wrote, with a warm index. `node bench/review.js` runs it alone.
import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { COMMAND, compare, runNode, show, verdict, WORK } from './measure.js';

const LINES_PER_COMMIT = 250;
const COMMITS_PER_SESSION = 5;
const START = Date.UTC(2026, 0, 5) / 1000;

const git = (cwd, args, input) =>
  execFileSync('git', args, { cwd, env: { PATH: process.env.PATH, HOME: WORK }, input, maxBuffer: 1e9 });

const linesOf = (commit, first, count) =>
  Array.from(
    { length: count },
    (_, n) => `export const rate${commit}_${first + n} = lookUp(order, 'zone ${commit}', ${first + n});`,
  );

/** A Claude Code turn that makes these edits, each of which appends to a file, and runs the tests. */
function turnOf(commit, edits, root) {
  const call = (id, name, input, output, toolUseResult) => [
    {
      type: 'assistant',
      content: [
        { type: 'text', text: 'The rates differ by zone.' },
        { type: 'tool_use', id, name, input },
      ],
    },
    { type: 'user', content: [{ type: 'tool_result', tool_use_id: id, content: output }], toolUseResult },
  ];
  const write = ({ path, before, lines }, n) => {
    const content = `${[...before, ...lines].join('\n')}\n`;
    const hunk = { oldStart: before.length + 1, newStart: before.length + 1, lines: lines.map((line) => `+${line}`) };
    const result = { type: before.length ? 'update' : 'create', content, structuredPatch: [hunk] };
    return call(`write-${commit}-${n}`, 'Write', { file_path: join(root, path), content }, 'Done', result);
  };
  return [
    { type: 'user', content: `Add the shipping rates of zone ${commit}` },
    ...edits.flatMap(write),
    ...call(`test-${commit}`, 'Bash', { command: 'npm test' }, ' Tests  41 passed (41)'),
    { type: 'assistant', content: [{ type: 'text', text: `Zone ${commit} has its rates.` }] },
  ];
}

/** Each commit makes one file and adds to the one before, so that blame has history to walk. */
function makeBranch(home, count) {
  const root = join(home, 'shop');
  const sessions = join(home, '.claude', 'projects', 'shop');
  rmSync(home, { recursive: true, force: true });
  mkdirSync(sessions, { recursive: true });
  git(home, ['init', '-q', '-b', 'main', root]);
  const data = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const opening = (branch, time, subject) =>
    `commit refs/heads/${branch}\ncommitter Sam <sam@example.org> ${time} +0000\n${data(subject)}`;
  let stream = `${opening('main', START, 'Start')}reset refs/heads/rates\nfrom refs/heads/main\n\n`;
  const files = new Map();
  const records = new Map();
  for (let commit = 0; commit < count; commit++) {
    const half = LINES_PER_COMMIT / 2;
    const edits = [commit, Math.max(0, commit - 1)].map((zone, n) => {
      const path = `src/zone${zone}.js`;
      const edit = { path, before: files.get(path) ?? [], lines: linesOf(commit, n * half, half) };
      files.set(path, [...edit.before, ...edit.lines]);
      return edit;
    });
    const time = START + (commit + 1) * 600;
    stream += opening('rates', time + 300, `Add the rates of zone ${commit}`);
    for (const { path } of edits) stream += `M 100644 inline ${path}\n${data(`${files.get(path).join('\n')}\n`)}`;
    const sessionId = `00000000-0000-4000-8000-${String(Math.floor(commit / COMMITS_PER_SESSION)).padStart(12, '0')}`;
    const own = records.get(sessionId) ?? [];
    records.set(sessionId, own);
    for (const [n, { type, content, toolUseResult }] of turnOf(commit, edits, root).entries()) {
      const place = { uuid: `${commit}-${n}`, parentUuid: own.at(-1)?.uuid ?? null, sessionId, cwd: root };
      const timestamp = new Date((time + n) * 1000).toISOString();
      own.push({ type, ...place, timestamp, message: { role: type, content }, toolUseResult });
    }
  }
  for (const [id, own] of records)
    writeFileSync(join(sessions, `${id}.jsonl`), own.map((each) => `${JSON.stringify(each)}\n`).join(''));
  git(root, ['fast-import', '--quiet'], stream);
  git(root, ['checkout', '-q', '-f', 'rates']);
  return { root, paths: [...files.keys()] };
}

function measure(commits) {
  const home = join(WORK, `review-${commits}`);
  const { root, paths } = makeBranch(home, commits);
  const review = (...args) =>
    runNode([COMMAND, 'review', '--repo', root, ...args], { PATH: process.env.PATH, HOME: home });
  // This also warms the index.
  const { lines, written } = JSON.parse(review('--json').stdout).overview.traced;
  if (written < lines) throw new Error(`Only ${written} of ${lines} lines were traced.`);
  const blame = () => {
    const start = performance.now();
    for (const path of paths) git(root, ['blame', '--', path]);
    return { ms: performance.now() - start, mb: 0 };
  };
  const results = compare(
    {
      review: () => review('-o', join(home, 'review.html')),
      'git blame': blame,
      'node -e 0': () => runNode(['-e', '0']),
    },
    5,
  );
  console.log(`\nA review of ${commits} commits and ${lines} added lines`);
  show(results);
  return results;
}

export function benchReview() {
  const usual = measure(20);
  verdict('review', usual.review.ms, 3 * usual['git blame'].ms + 30 * usual['node -e 0'].ms, ' ms');
  verdict('its memory', usual.review.mb, 400, ' MB');
  verdict('ten times the size', measure(200).review.ms / usual.review.ms, 10, '×');
}

if (process.argv[1] === import.meta.filename) benchReview();
