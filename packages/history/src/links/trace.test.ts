import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { removeScratch, tool, transcript, user, writeFiles } from '@vibe-replay/discovery/testing';
import { afterAll, expect, test } from 'vitest';
import { Library } from '../library.ts';
import { pathOf } from '../testing.ts';
import { Repository } from './repository.ts';
import { code, World } from './testing.ts';
import { traceLines } from './trace.ts';

afterAll(removeScratch);

async function trace(world, path, commits = world.git(['rev-list', 'HEAD']).trim().split('\n')) {
  const numbers = world
    .read(path)
    .trimEnd()
    .split('\n')
    .map((_, index) => index + 1);
  const request = { head: world.head(), base: null, commits, files: new Map([[path, numbers]]) };
  return traceLines(await Library.open(world.host), Repository.at(world.host, world.root), request);
}

/** A file's lines in runs, such as `1-9 2:4 edit` for step 4 of the second session. */
async function origins(world, path, commits?) {
  const runs = [];
  for (const [number, { origin }] of (await trace(world, path, commits)).files.get(path)) {
    const name = origin ? `${Number.parseInt(origin.session.id, 10)}:${origin.step} ${origin.evidence}` : 'unknown';
    if (runs.at(-1)?.name !== name) runs.push({ name, from: number });
    runs.at(-1).to = number;
  }
  return runs.map(({ name, from, to }) => `${from}-${to} ${name}`);
}

const shell = (command, more = {}) => tool('Bash', { command }, '', more);
const ONE_LINE =
  "const total = addUp(order.lines, { currency: 'EUR', rounding: 'half-up' });\nreport(total, order.customer);\n";
const WRAPPED =
  'const total = addUp(order.lines, {\n  currency: "EUR",\n  rounding: "half-up",\n});\nreport(total, order.customer);\n';

test('stock and blank lines go with the function that they are in', async () => {
  const world = new World();
  world.session('Write').append('a.js', code('cart'));
  world.append('a.js', code('mine'));
  world.session('More').append('a.js', code('tax').replace('\n', '\n\n'));
  world.commit('All');
  expect(await origins(world, 'a.js')).toEqual(['1-9 1:2 edit', '10-18 unknown', '19-28 2:2 edit']);
});

test('a commit has the steps that wrote it, removed from it and made it', async () => {
  const world = new World();
  world.append('old.js', code('old'));
  world.commit('Start');
  const session = world
    .session('Write')
    .append('a.js', code('a'))
    .change('old.js', () => '');
  world.append('b.js', code('mine'));
  const hash = session.commit('Both');
  session.append('c.js', code('later'));
  const { commits, files } = await trace(world, 'b.js', [hash]);
  expect(commits.get(hash)).toMatchObject([{ session: { id: session.id }, steps: ['2', '3', '5'] }]);
  expect(files.get('b.js').get(1)).toMatchObject({ commit: hash, origin: { step: '5', evidence: 'commit' } });
});

test('a sub-agent’s lines lead to its step, and to what the user asked', async () => {
  const world = new World();
  const call = tool('Task', { description: 'Cart', prompt: 'Write the cart' }, 'Done', {
    toolUseResult: { agentId: 'a1' },
  });
  const { id } = world.session('Sell things online').record(call);
  const records = [user('Write the cart'), tool('Write', { file_path: join(world.root, 'a.js'), content: code('a') })];
  const shared = { sessionId: id, cwd: world.root, isSidechain: true, agentId: 'a1' };
  const timed = records.flat().map((each) => ({ ...each, timestamp: new Date(world.now).toISOString() }));
  writeFiles(world.home, {
    [pathOf(1).replace('.jsonl', '/subagents/agent-a1.jsonl')]: transcript(timed, shared, 'a'),
  });
  world.append('a.js', code('a'));
  world.commit('Add');
  expect(await origins(world, 'a.js')).toEqual(['1-9 1:2.1 edit']);
  expect(await world.why('a.js:2')).toMatchObject([{ prompt: { text: 'Sell things online' } }]);
});

test('a here-document writes its lines, though the command then fails', async () => {
  const world = new World();
  world.session('Write').record(shell(`cat > a.js <<'END'\n${code('a')}END\nnpm test`, { is_error: true }));
  world.append('a.js', code('a'));
  world.commit('Add');
  expect(await origins(world, 'a.js')).toEqual(['1-9 1:2 shell']);
});

test('a script writes the lines that it quotes, and a search for them does not', async () => {
  const world = new World();
  world.session('Find').record(shell(`grep -F "${code('a')}" a.js > /dev/null`));
  const script = `const fs = require('fs'); fs.writeFileSync('a.js', header + ${JSON.stringify(code('a'))})`;
  world.session('Write').record(shell(`node - <<'END'\n${script}\nEND`));
  world.append('a.js', code('a'));
  world.commit('Add');
  expect(await origins(world, 'a.js')).toEqual(['1-9 2:2 shell']);
});

test.each([
  ['split', ONE_LINE, WRAPPED, '1-5'],
  ['joined', WRAPPED, ONE_LINE, '1-2'],
])(
  'lines that a formatter %s keep their author, before the commit or in a later one',
  async (_, written, formatted, all) => {
    const world = new World();
    world.session('Write').append('a.js', written).append('b.js', written.replaceAll('order', 'basket'));
    writeFiles(world.root, { 'a.js': formatted });
    const first = world.commit('Add');
    world
      .session('Format')
      .change('b.js', () => formatted.replaceAll('order', 'basket'))
      .commit('Format');
    expect(await origins(world, 'a.js')).toEqual([`${all} 1:2 edit`]);
    expect(await origins(world, 'b.js')).toEqual([`${all} 1:3 edit`]);
    expect(await world.why('b.js:1')).toMatchObject([{ step: '3', commit: { hash: first } }]);
  },
);

test('a line that a person cut short is theirs', async () => {
  const world = new World();
  world.session('Write').append('a.js', ONE_LINE);
  writeFiles(world.root, { 'a.js': ONE_LINE.replace(", rounding: 'half-up'", '') });
  world.commit('Add');
  expect(await origins(world, 'a.js')).toEqual(['1-1 unknown', '2-2 1:2 edit']);
});

test('lines that are moved within a file, or to another, keep their author', async () => {
  const world = new World();
  world.session('Write').append('a.js', code('cart')).append('a.js', code('tax', 9)).append('a.js', code('mail'));
  world.commit('Add');
  writeFiles(world.root, { 'a.js': code('tax', 9) + code('cart'), 'b.js': code('mail') });
  world.commit('Sort');
  expect(await world.why('a.js:17')).toMatchObject([{ step: '2' }]);
  expect(await origins(world, 'b.js')).toEqual(['1-9 1:4 edit']);
});

test('older lines that a range indents or moves lead to the edit that did so, and not to their author', async () => {
  const world = new World();
  const indented = (text) => text.replace(/^(?=.)/gm, '\t');
  const [cart, tax] = [code('cart'), code('tax', 9)];
  world
    .session('Write')
    .append('a.js', cart)
    .append('b.js', cart + tax)
    .append('c.js', cart)
    .commit('Add');
  const mover = world
    .session('Tidy')
    .change('a.js', indented)
    .change('b.js', () => tax + cart);
  mover.record(tool('Write', { file_path: join(world.root, 'c.js'), content: cart }, 'Done'));
  writeFiles(world.root, { 'c.js': indented(cart) });
  const range = [world.commit('Tidy')];
  expect(await origins(world, 'a.js', range)).toEqual(['1-9 2:2 edit']);
  expect((await trace(world, 'b.js', range)).files.get('b.js').get(17).origin).toMatchObject({ step: '3' });
  expect(await origins(world, 'c.js', range)).toEqual(['1-9 unknown']);
  expect((await trace(world, 'a.js', range)).commits.get(range[0])).toMatchObject([{ session: { id: mover.id } }]);
  expect(await world.why('a.js:2')).toMatchObject([{ prompt: { text: 'Write' } }]);
});

test('a line that the file already has elsewhere belongs to whoever wrote it again', async () => {
  const world = new World();
  const shared = '  const client = connectToWarehouse(settings.warehouse);\n';
  world
    .session('Write')
    .append('a.js', shared + code('cart'))
    .commit('Cart');
  world
    .session('More')
    .append('a.js', shared + code('tax'))
    .commit('Tax');
  expect(await world.why('a.js:1')).toMatchObject([{ prompt: { text: 'Write' } }]);
  expect(await world.why('a.js:11')).toMatchObject([{ prompt: { text: 'More' } }]);
});

test('a session that writes a whole file again only repeats its lines, also after a squash or rebase', async () => {
  const world = new World();
  world.commit('Start');
  world.git(['switch', '-qc', 'work']);
  const rewrite = (path, more) => {
    world.append(path, more);
    world
      .session('Again')
      .record(tool('Write', { file_path: join(world.root, path), content: world.read(path) }, 'Done'));
  };
  world.session('Write').append('a.js', code('cart')).commit('Cart');
  rewrite('a.js', code('tax'));
  world.commit('Tax');
  world.git(['reset', '-q', '--soft', 'main']);
  world.append('b.js', code('mine'));
  world.commit('Squashed');
  rewrite('b.js', '');
  world.git(['rebase', '-q', '--force-rebase', 'main']);
  expect(await origins(world, 'a.js')).toEqual(['1-9 1:2 edit', '10-18 2:2 edit']);
  expect(await origins(world, 'b.js')).toEqual(['1-9 unknown']);
});

test('of two worktrees with the same lines, the one that was committed wrote them', async () => {
  const world = new World();
  world.commit('Start');
  const tree = join(world.home, 'attempt');
  world.git(['worktree', 'add', '-q', tree]);
  world.session('Write').append('a.js', code('cart') + code('tax'));
  world.session('Try', tree).append('a.js', code('cart') + code('other'));
  world.commit('Add');
  expect(await origins(world, 'a.js')).toEqual(['1-18 1:2 edit']);
});

test.each([
  ['plan', (text) => tool('ExitPlanMode', { plan: text }, 'Approved')],
  ['brief', (text) => tool('Task', { description: 'Add it', prompt: text }, 'Done')],
  ['document', (text, root) => tool('Write', { file_path: join(root, 'plan.md'), content: text }, 'Done')],
])('lines that stood in a %s lead to it, unless an edit wrote them', async (_, call) => {
  const world = new World();
  world.session('Plan').record(call(`Add these:\n\`\`\`js\n${code('cart')}${code('tax')}\`\`\``, world.root));
  world.append('a.js', code('cart'));
  world.session('Do it').append('b.js', code('tax'));
  world.commit('Add');
  expect(await origins(world, 'a.js')).toEqual(['1-9 1:2 plan']);
  expect(await origins(world, 'b.js')).toEqual(['1-9 2:2 edit']);
});

test('a short file is a plan’s only in a commit that carries out more of that plan', async () => {
  const world = new World();
  const [start, stop] = ['startServer(settings.port);\n', 'stopServer(settings.port);\n'];
  world.session('Plan').record(tool('ExitPlanMode', { plan: code('cart') + start + stop }, 'Approved'));
  writeFiles(world.root, { 'a.js': code('cart'), 'start.js': start, 'mine.js': `${start}logStart(byHand);\n` });
  world.commit('Add');
  writeFiles(world.root, { 'stop.js': stop, 'b.js': code('mine') });
  world.commit('More');
  expect(await origins(world, 'start.js')).toEqual(['1-1 1:2 plan']);
  expect(await origins(world, 'mine.js')).toEqual(['1-2 unknown']);
  expect(await origins(world, 'stop.js')).toEqual(['1-1 unknown']);
});

test('a folder of any name is a checkout if its lines are here, but not if it shares only a template', async () => {
  const world = new World();
  const [ours, theirs] = ['draft', 'other'].map((name) => join(world.home, name));
  world.session('Write', ours).append('src/a.js', code('cart') + code('tax'));
  world.session('Fix', ours).append('src/a.js', 'registerHandlers(cart, tax, settings);\n');
  world.session('Start', theirs).append('setup.js', code('setup', 6)).append('blog.js', code('blog', 30));
  world.append('src/a.js', world.read('src/a.js', ours));
  world.append('setup.js', code('setup', 6));
  for (const folder of [ours, theirs]) rmSync(folder, { recursive: true });
  world.commit('Add');
  expect(await origins(world, 'src/a.js')).toEqual(['1-18 1:2 edit', '19-19 2:2 edit']);
  expect(await origins(world, 'setup.js')).toEqual(['1-12 unknown']);
});

test('a few scattered lines in common are no link', async () => {
  const world = new World();
  const text = (name) =>
    Array.from({ length: 10 }, (_, n) => `beforeEach(() => resetDatabase(${n}));\n${code(`${name}${n}`, 20)}`).join('');
  world.session('Try').append('a.js', text('attempt'));
  writeFiles(world.root, { 'a.js': text('mine') });
  const links = await world.why(world.commit('Mine'));
  expect(links.map(({ evidence }) => evidence)).toEqual(['guess']);
  expect(await world.why('a.js:1')).toEqual([]);
});

test('a committer is not named for a line that a file’s recorded edits lack', async () => {
  const world = new World();
  world.session('Write').append('a.js', code('a'));
  world.append('a.js', 'const mineAlone = byHand(1);\n');
  world.append('made.js', code('generated'));
  const committer = world.session('Commit');
  committer.commit('Add');
  expect(await world.why('a.js:10')).toEqual([]);
  expect(await world.why('made.js:1')).toMatchObject([{ sessionId: committer.id, evidence: 'commit' }]);
});
