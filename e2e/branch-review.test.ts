import {
  chmodSync,
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { FIXTURES, removeScratch, scratch, tool, user, writeFiles } from '../packages/discovery/src/testing.ts';
import { code, World } from '../packages/history/src/links/testing.ts';
import { decodedReplay, vibeReplay } from './command.ts';

afterAll(removeScratch);

const STORED = join(FIXTURES, 'formats', 'review-1.html');
const PASSPHRASE = { VIBE_REPLAY_PASSPHRASE: 'correct horse battery staple' };

function repository(files = {}) {
  const world = new World();
  writeFiles(world.root, { 'README.md': 'A shop\n', ...files });
  const start = world.commit('Start');
  world.git(['checkout', '-q', '-b', 'taxes']);
  const run = (args, more?) => vibeReplay(args, { home: world.home, cwd: world.root, ...more });
  const json = (...args) => JSON.parse(run(['review', ...args, '--json']).stdout);
  const page = (...args) => {
    const path = join(scratch(), 'review.html');
    expect(run(['review', ...args, '-o', path])).toMatchObject({ status: 0 });
    return path;
  };
  return { world, start, run, json, page };
}

/** A session that chats, writes the branch's first commit and chats again, and a person's commit. */
function branch() {
  const made = repository();
  const session = made.world
    .session('Draft a complaint to my landlord Zorblax')
    .say('Dear Zorblax, the heating is off.');
  session
    .record(user('Add the tax table to the shop'))
    .say('Rates differ by country.')
    .append('src/tax.js', code('tax'));
  session.record(tool('Bash', { command: 'npm test' }, ' Tests  3 passed (3)'));
  const first = session.commit('Add the tax table');
  session.say('The table is in.').record(user('Stop hook feedback:\nUpdate the notes', { isMeta: true }));
  session.say('Noted the letter to Zorblax.').record(user('What does Quuxley earn?')).say('Quuxley earns a lot.');
  session.record({ type: 'ai-title', aiTitle: 'Zorblax, taxes and Quuxley' });
  made.world.append('README.md', 'Taxes depend on the country of delivery.\n');
  const second = made.world.commit('Mention taxes');
  return { ...made, session, first, second };
}

describe('a branch', () => {
  const { world, start, session, first, second, run, json, page } = branch();

  test('has git’s files, and the origin of every added line', () => {
    const review = json();
    expect(review).toMatchObject({
      version: 1,
      base: start,
      head: second,
      commits: [{ sha: first, subject: 'Add the tax table' }, { sha: second }],
      sessions: [{ id: session.id, source: 'claude-code', steps: '3-9' }],
      files: [
        {
          path: 'README.md',
          status: 'modified',
          added: 1,
          lines: [{ from: 2, to: 2, sessionId: null, step: null, evidence: null }],
        },
        { path: 'src/tax.js', status: 'added', added: 9, removed: 0 },
      ],
      overview: { checks: [{ sessionId: session.id, kind: 'test', verdict: 'passed' }] },
    });
    expect(review.files[1].lines[0]).toMatchObject({ from: 1, sessionId: session.id, step: '5', evidence: 'edit' });
  });

  test('is shared without the session’s other work, in every format and by export --commits', () => {
    const texts = [
      decodedReplay(page()),
      ...['json', 'markdown', 'summary'].map((format) => run(['review', '-f', format]).stdout),
      ...['json', 'markdown'].map((format) => run(['export', '--commits', 'main..HEAD', '-f', format]).stdout),
    ];
    for (const text of texts) {
      expect(text).toContain('Add the tax table to the shop');
      expect(text).not.toMatch(/Zorblax|Quuxley/);
    }
  });

  test('is described with its request, its checks and the commit that no session explains', () => {
    expect(run(['review', '-f', 'summary']).stdout).toMatch(
      /^2 commits, 2 files, \+10 −0\.[\s\S]*Asked: Add the tax table to the shop[\s\S]*Mention taxes.*from no known session[\s\S]*Tests: 3 passed/,
    );
  });

  test('reads back the same, outside its repository, and is locked by --encrypt', () => {
    const path = join(scratch(), 'locked.html');
    run(['review', '--encrypt', '-o', path], { env: PASSPHRASE });
    expect(decodedReplay(path)).not.toMatch(/tax table|taxPart/);
    expect(JSON.parse(vibeReplay(['review', path, '--json'], { env: PASSPHRASE }).stdout)).toEqual({
      ...json(),
      masked: expect.anything(),
    });
    const { cwd } = vibeReplay(['export', path], { env: PASSPHRASE });
    expect(readFileSync(join(cwd, 'review.html'), 'utf8')).toContain('vibe-replay-lock');
  });

  test('is published whole, as one page', () => {
    const remote = scratch();
    world.git(['init', '-q', '--bare', remote]);
    world.git(['remote', 'add', 'origin', remote]);
    world.git(['config', 'user.name', 'Sam']);
    world.git(['config', 'user.email', 'sam@example.org']);
    expect(run(['publish', page(), '--yes'])).toMatchObject({ status: 0 });
    const [file, ...others] = world
      .git(['ls-tree', '-r', '--name-only', 'gh-pages'], { cwd: remote })
      .match(/replays\/\w{20}\.html/g);
    expect(others).toEqual([]);
    const path = join(scratch({ 'copy.html': world.git(['show', `gh-pages:${file}`], { cwd: remote }) }), 'copy.html');
    expect(json(path).files).toEqual(json().files);
  });

  test('does not replace a session’s file', () => {
    const folder = join(world.home, '.claude', 'projects');
    const record = readdirSync(folder, { recursive: true }).find((name) => name.endsWith('.jsonl'));
    expect(run(['review', '-o', join(folder, record)])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('Cannot write'),
    });
  });
});

test('of one turn with several commits, only the part behind the range is shared', () => {
  const { world, page } = repository();
  const session = world.session('Work through the backlog');
  session.say('First the Zorblax import.').append('src/import.js', code('zorblax'));
  session.commit('Import from Zorblax');
  session.record(tool('TodoWrite', { todos: [{ content: 'Zorblax', status: 'completed' }] }, 'ok'));
  session
    .say('The Zorblax import is done, so I will deploy it.')
    .record(tool('Bash', { command: './deploy zorblax' }, 'ok'));
  session.say('Rates come next.').record(tool('Read', { file_path: join(world.root, 'README.md') }, 'A shop'));
  session.say('Now the tax table.').append('src/tax.js', code('tax'));
  session.commit('Add the tax table');
  session.say('I added the Zorblax import and the tax table.');
  const text = decodedReplay(page('HEAD'));
  expect(text).toMatch(/Work through the backlog/);
  expect(text).toMatch(/Now the tax table/);
  expect(text).toMatch(/Rates come next/);
  expect(text).not.toMatch(/zorblax/i);
});

test('a session whose part starts from a mere answer is named after that work', () => {
  const { world, json } = repository();
  const session = world.session('Import from Zorblax').append('import.js', code('load'));
  session.commit('Add the import');
  session.record(user('B')).append('tax.js', code('tax')).commit('Add the tax table');
  expect(json('HEAD').sessions).toMatchObject([{ title: 'Add the tax table' }]);
});

test('indenting the lines of an earlier commit does not share the task that wrote them', () => {
  const { world, json } = repository();
  world.session('Import from Zorblax').append('import.js', code('load')).commit('Add the import');
  writeFiles(world.root, { 'import.js': world.read('import.js').replace(/^ /gm, '   ') });
  world.commit('Indent');
  expect(json('HEAD')).toMatchObject({
    sessions: [],
    files: [{ added: 7, lines: [{ from: 2, to: 8, sessionId: null }] }],
  });
});

test('a secret that a session or the diff gives away is masked in the other, and in commit messages', () => {
  const { world, run, json, page } = repository();
  const [known, declared] = ['vK8q2Lx9Tz4mWp7R', 'hN3b7Yc1Qs5dFj8G'];
  const key = `-----BEGIN RSA PRIVATE KEY-----\n${'MIIEowIBAAKCAQEA7x9Kq2Lm4Tz8Wp1Rv5Nc3Yb6Hd0Fj2Gs4Ua8Xe1Zi7Ok9Ql3\n'.repeat(3)}-----END RSA PRIVATE KEY-----\n`;
  const session = world.session(`Keep this to yourself: DB_PASSWORD=${known}`).say('I will.');
  session.record(user('Add the tax table')).say(`I saw ${declared} somewhere.`).append('src/tax.js', code('tax'));
  writeFiles(world.root, { 'notes.txt': `try ${known}\n${key}last line\n`, '.env': `API_SECRET=${declared}\n` });
  world.commit(`Add taxes, with ${known}`);
  const path = page();
  for (const text of [decodedReplay(path), run(['review', '-f', 'markdown']).stdout])
    expect(text).not.toMatch(new RegExp(`${known}|${declared}|MIIEow`));
  expect(json().files.find((file) => file.path === 'notes.txt').hunks[0].diff).toMatch(/^(?:\+.*\n){6}\+last line$/);
  expect(run(['scan', path, '--fail']).status).toBe(0);
  const unmasked = page('--no-redact');
  expect(run(['scan', unmasked, '--json']).stdout).toContain('Private key');
  expect(decodedReplay(join(vibeReplay([unmasked, '--redact', 'last line']).cwd, 'review.html'))).not.toMatch(
    /MIIEow|last line/,
  );
});

test('the diff is git’s for every kind of file, whatever the user’s settings', () => {
  const { world, json, run } = repository({
    'old.js': code('moved', 12),
    'gone.txt': 'a\n',
    'run.sh': 'true\n',
    link: 'a\n',
    'dos.txt': 'a\r\n\r\nb\r\n',
  });
  const at = (name) => join(world.root, name);
  const odd = 'a "b"\tü\n@@ -1.txt';
  renameSync(at('old.js'), at('new name.js'));
  rmSync(at('gone.txt'));
  rmSync(at('link'));
  symlinkSync('run.sh', at('link'));
  chmodSync(at('run.sh'), 0o755);
  writeFileSync(at('logo.png'), Buffer.from([0, 1, 2]));
  writeFileSync(at('latin.txt'), Buffer.from('caf\xe9', 'latin1'));
  writeFiles(world.root, {
    [odd]: 'diff --git a/x b/x\rdiff --git a/y b/y\n',
    'dos.txt': 'a\r\n\r\nc\r\n',
    'yarn.lock': 'x\n',
    'api.go': '// Code generated by a tool. DO NOT EDIT.\n',
  });
  world.commit('Everything');
  const plain = json();
  expect(plain.files).toMatchObject([
    { path: odd, status: 'added', added: 1 },
    { path: 'api.go', generated: true },
    { path: 'dos.txt', added: 1, removed: 1, lines: [{ from: 3, to: 3 }], hunks: [{ diff: ' a\r\n \r\n-b\r\n+c\r' }] },
    { path: 'gone.txt', status: 'deleted', removed: 1, lines: [] },
    { path: 'latin.txt', hunks: [{ diff: '+caf\ufffd\n\\ No newline at end of file' }] },
    { path: 'link', oldMode: '100644', mode: '120000', added: 1, removed: 1 },
    { path: 'logo.png', binary: true, hunks: [] },
    { path: 'new name.js', status: 'renamed', oldPath: 'old.js', added: 0 },
    { path: 'run.sh', oldMode: '100644', mode: '100755', binary: false, hunks: [] },
    { path: 'yarn.lock', generated: true, added: 1 },
  ]);
  writeFiles(world.home, {
    attributes: '*.txt -diff\n*.go diff=upper\n',
    '.gitconfig': `[core]\nattributesFile=${join(world.home, 'attributes')}\n[color]\nui=always\n[diff]\nexternal=false\nnoprefix=true\nrenames=false\ncontext=0\nsuppressBlankEmpty=true\n[diff "upper"]\ntextconv=false\n`,
  });
  expect(json()).toEqual(plain);
  expect(run(['review']).stderr).toMatch(/No session is known[\s\S]*Looked in ~\/\.claude\/projects/);
  expect(json('review.html').files).toEqual(plain.files);
  run(['review']);
  expect(existsSync(join(world.root, 'review-2.html'))).toBe(false);
});

test('a range, a root commit and a merge have the commits and files that a pull request would', () => {
  const { world, start, json } = repository();
  world.append('tax.js', 'tax\n');
  const tax = world.commit('Tax');
  world.git(['checkout', '-q', 'main']);
  world.append('stock.js', 'stock\n');
  const stock = world.commit('Stock');
  const outline = (range) => {
    const { base, commits, files } = json(range);
    return [base, commits.map(({ sha }) => sha), files.map(({ path }) => path)];
  };
  for (const range of ['main..taxes', 'main...taxes', '..taxes', tax])
    expect(outline(range)).toEqual([start, [tax], ['tax.js']]);
  expect(outline(start)).toEqual([null, [start], ['README.md']]);
  world.git(['merge', '-q', '--no-ff', '-m', 'Merge taxes', 'taxes']);
  expect(outline('HEAD')).toEqual([stock, [tax, world.head()], ['tax.js']]);
});

test('what cannot be reviewed gets an error that names the cause', () => {
  const { world, run } = repository();
  const failure = (args, more?) => {
    const { status, stderr } = run(['review', ...args], more);
    return status === 1 && stderr;
  };
  expect(failure([], { cwd: scratch() })).toMatch(/not in a git repository/);
  expect(failure(['nowhere..HEAD'])).toMatch(/no commit "nowhere"/);
  expect(failure([])).toMatch(/main\.\.taxes has no commits/);
  world.append('huge.txt', 'x\n'.repeat(500_001));
  world.commit('Huge');
  expect(failure([])).toMatch(/500,001 lines, which is over the limit of 500,000/);
  world.git(['checkout', '-q', 'main']);
  expect(failure([])).toMatch(/on main, the default branch[\s\S]*Give a range/);
});

test('a description of very many commits and sessions has at most 60 lines, and closes no issue', () => {
  const { world, run } = repository();
  for (let number = 0; number < 32; number++) {
    const session = world
      .session(`Add part ${number},\nwhich fixes #${number + 1}`)
      .append(`part${number}.js`, code(`part${number}`));
    session.commit(`Add the part numbered ${number}`);
  }
  const { stdout } = run(['review', '-f', 'summary']);
  expect(stdout.trimEnd().split('\n').length).toBeLessThanOrEqual(60);
  expect(stdout).toMatch(/^32 commits, 32 files[\s\S]*Asked: Add part[\s\S]*\d+ more changes/);
  expect(stdout).not.toMatch(/fixes|#\d/);
});

test('a description names each commit once, and gives each point of a message its own line', () => {
  const { world, run } = repository();
  const session = world.session('Add the tax table to the shop').append('tax.js', code('tax'));
  session.commit('Add a table of taxes');
  session.append('tax.js', code('rate')).commit('Round the taxes down');
  world.append('README.md', 'Taxes\n');
  world.commit('Mention taxes\n\n- Say where the rates\n  come from\n- Link the law');
  const { stdout } = run(['review', '-f', 'summary']);
  expect(stdout.match(/Add a table of taxes|Round the taxes down/g)).toHaveLength(2);
  expect(stdout).toContain('from no known session\n  - Say where the rates come from\n  - Link the law\n');
});

describe('a stored review of version 1', () => {
  test('opens, with its diff, origins and comments', () => {
    expect(JSON.parse(vibeReplay(['review', STORED, '--json']).stdout)).toMatchObject({
      range: 'main..taxes',
      sessions: [{ steps: '3-9', comments: [{ text: 'Where do the rates come from?' }] }],
      files: [
        { path: 'README.md' },
        { path: 'src/tax.js', lines: expect.arrayContaining([expect.objectContaining({ step: '5' })]) },
      ],
    });
  });

  test.each([
    ['', 'is empty'],
    ['<html>Sign in</html>', 'holds no review'],
  ])('that was downloaded as %j is not taken for a range', (content, cause) => {
    const cwd = scratch({ 'review.html': content });
    expect(vibeReplay(['review', 'review.html'], { cwd }).stderr).toContain(`review.html ${cause}`);
  });

  test('keeps its comments when it is written again, and is not replaced by what would lose them', () => {
    const path = join(scratch(), 'review.html');
    cpSync(STORED, path);
    expect(branch().run(['review', '-o', path]).status).toBe(0);
    expect(vibeReplay(['review', path, '-f', 'markdown']).stdout).toContain('Where do the rates come from?');
    const other = repository();
    other.world.append('tax.js', 'tax\n');
    other.world.commit('Tax');
    expect(other.run(['review', '-o', path])).toMatchObject({ status: 1, stderr: expect.stringContaining('comments') });
  });
});
