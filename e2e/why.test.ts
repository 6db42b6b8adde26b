import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { FIXTURES, removeScratch, scratch, writeDatabase, writeFiles } from '../packages/discovery/src/testing.ts';
import { code, World } from '../packages/history/src/links/testing.ts';
import { decodedReplay, vibeReplay } from './command.ts';

afterAll(removeScratch);

function branch() {
  const world = new World();
  const start = world.commit('Start');
  const tax = world.session('Add the tax table').say('Rates differ by country.').append('src/tax.js', code('tax'));
  const first = tax.commit('Add tax');
  const talk = world.session('Just talking about Zorblax').say('Indeed.');
  const stock = world.session('Count the stock').append('src/stock.js', code('stock'));
  const second = world.commit('wip');
  const run = (args, more?) => vibeReplay(args, { home: world.home, cwd: world.root, ...more });
  const json = (args, more?) => JSON.parse(run([...args, '--json'], more).stdout);
  return { world, start, tax, talk, stock, first, second, run, json };
}

test('why shows the prompt, reasoning, step and confidence, from any folder, and opens the replay there', () => {
  const { world, tax, first, run, json } = branch();
  expect(json(['why', 'tax.js:2'], { cwd: join(world.root, 'src') })).toMatchObject([
    {
      sessionId: tax.id,
      step: '3',
      commit: first,
      confidence: 0.99,
      reason: expect.stringContaining('wrote this line'),
    },
  ]);
  const { stdout, stderr } = run(['why', first, '--open']);
  expect(stdout).toMatch(/Add tax[\s\S]*step 3[\s\S]*99%[\s\S]*Add the tax table[\s\S]*Rates differ by country/);
  expect(stderr).toContain('replay.html#step=3');
  expect(decodedReplay(join(world.root, 'replay.html'))).toContain('Rates differ');
});

test('a commit without a session is an empty list, beside Cursor’s own count', async () => {
  const { world, start, run, json } = branch();
  await writeDatabase(
    join(world.home, '.cursor/ai-tracking/ai-code-tracking.db'),
    'CREATE TABLE scored_commits (v2AiPercentage TEXT, commitHash TEXT, tabLinesAdded INTEGER)',
    { scored_commits: [['62.50', start, 5]] },
  );
  expect(json(['why', start])).toEqual([]);
  expect(run(['why', start])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('62.5% AI; added lines: 5 Tab'),
  });
});

test('outside a repository, without git, or with an unknown commit, the error names the cause', () => {
  const { run } = branch();
  expect(run(['why', 'HEAD'], { cwd: scratch() })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('not in a git repository'),
  });
  expect(run(['why', 'HEAD'], { env: { PATH: scratch() } })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('Cannot run git'),
  });
  expect(run(['why', 'deadbeef'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('no commit or file "deadbeef"'),
  });
});

test('export --commits takes the sessions behind a branch, in order, and no other', () => {
  const { start, tax, stock, run } = branch();
  const { stdout } = run(['export', '--commits', `${start}..HEAD`, '-f', 'json']);
  expect(
    stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).id),
  ).toEqual([tax.id, stock.id]);
  expect(run(['export', '--commits', `${start}..HEAD`, '-f', 'summary']).stdout).toMatch(
    /Add the tax table[\s\S]*Count the stock/,
  );
  expect(run(['export', '--commits', start])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('No session'),
  });
});

test('a manual link outranks computed ones, follows a rebase, and can be removed', () => {
  const { world, talk, stock, second, run, json } = branch();
  run([
    'link',
    'manual',
    '--conversation',
    talk.id,
    '--commit',
    second.slice(0, 7),
    '--confidence',
    '0.5',
    '--files',
    'a,b',
  ]);
  expect(json(['link', 'list'])).toMatchObject([
    { sessionId: talk.id, commit: second, files: ['a', 'b'], confidence: 0.5 },
  ]);
  world.wait(5);
  world.git(['rebase', '--force-rebase', 'HEAD~2']);
  const ids = (args) => json(args).map(({ sessionId }) => sessionId);
  expect(ids(['link', 'get-commit-links', '--hash', world.head()])).toEqual([talk.id, stock.id]);
  expect(json(['why', 'HEAD'])[0].files).toEqual(['a', 'b']);
  expect(ids(['link', 'list-conversation-links', '--conversation', stock.id])).toEqual([stock.id]);
  expect(ids(['link', 'list-conversation-links', '--file', 'stock.js', '--limit', '1'])).toEqual([talk.id]);
  expect(run(['link', 'remove', talk.id.slice(0, 8), second.slice(0, 7)]).status).toBe(0);
  expect(ids(['why', 'HEAD'])).toEqual([stock.id]);
  expect([
    run(['link', 'add', talk.id, 'nope']).status,
    run(['link', 'add', talk.id, 'HEAD', '--confidence', '7']).status,
  ]).toEqual([1, 2]);
});

test('the manual links of links.sqlite are imported once, and its automatic ones never', async () => {
  const { world, start, tax, talk, run, json } = branch();
  const schema =
    'CREATE TABLE links (id INTEGER, conversationId TEXT, commitHash TEXT, matchedFiles TEXT, confidence REAL, status TEXT, createdAt TEXT)';
  const links = [
    [1, talk.id, start, '["a.js"]', 0.9, 'manual', '2026-01-01T00:00:00Z'],
    [2, tax.id, start, '[]', 0.3, 'auto', null],
  ];
  const env = { CURSOR_LINKS_DB_PATH: await writeDatabase(join(world.home, 'old.sqlite'), schema, { links }) };
  expect(json(['why', start], { env })).toMatchObject([{ sessionId: talk.id, evidence: 'manual', confidence: 0.9 }]);
  run(['link', 'remove', talk.id, start], { env });
  expect(run(['link', 'import'], { env }).stderr).toContain('0 new manual links');
  expect(json(['why', start], { env })).toEqual([]);
});

test('links of version 1 still open, and a damaged file is never replaced', () => {
  const { world, talk, run, json } = branch();
  const name = '.local/share/vibe-replay/links.json';
  const frozen = readFileSync(join(FIXTURES, 'formats/links-1.json'), 'utf8');
  writeFiles(world.home, { [name]: frozen });
  expect(json(['link', 'list'])).toEqual(JSON.parse(frozen).links);
  writeFiles(world.home, { [name]: frozen.slice(0, 60) });
  expect(run(['link', 'add', talk.id, 'HEAD'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('links.json'),
  });
  expect(readFileSync(join(world.home, name), 'utf8')).toBe(frozen.slice(0, 60));
});

test('export --commits limits the sessions that it found, and names an empty range', () => {
  const { world, start, stock, run } = branch();
  world.session('Something newer');
  expect(JSON.parse(run(['export', '--commits', `${start}..`, '--limit', '1', '-f', 'json']).stdout).id).toBe(stock.id);
  expect(run(['export', '--commits', `HEAD..${start}`]).stderr).toContain('has no commits');
});

test('after a rebase, a manual link is replaced and removed by the new hash', () => {
  const { world, talk, run, json } = branch();
  const rebase = () => {
    world.wait(5);
    world.git(['rebase', '--force-rebase', 'HEAD~2']);
  };
  run(['link', 'add', talk.id, 'HEAD']);
  rebase();
  run(['link', 'add', talk.id, 'HEAD', '--confidence', '0.5']);
  expect(json(['link', 'list'])).toMatchObject([{ confidence: 0.5 }]);
  rebase();
  run(['link', 'remove', talk.id, 'HEAD']);
  expect(json(['link', 'list'])).toEqual([]);
});

test('the oldest commit of a shallow clone says how to get its changes', () => {
  const { world, second, run } = branch();
  writeFiles(world.root, { '.git/shallow': `${second}\n` });
  expect(run(['why', 'HEAD']).stdout).toContain('git fetch --unshallow');
});

test('a file of a submodule is explained by the submodule’s own history', () => {
  const { world, json } = branch();
  const inner = join(world.root, 'lib');
  world.git(['init', '-q', inner]);
  const { id } = world.session('Write the library', inner).append('a.js', code('a'));
  const commit = world.commit('Inner', { cwd: inner });
  world.git(['submodule', 'add', './lib', 'lib']);
  expect(json(['why', world.commit('Add the submodule')])).toEqual([]);
  expect(json(['why', 'lib/a.js:2'])).toMatchObject([{ sessionId: id, commit }]);
});
