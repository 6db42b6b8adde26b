import { describe, expect, test } from 'vitest';
import { changesOf } from '../../changes/changes.ts';
import { Contents } from '../../changes/contents.ts';
import type { FileEdit, SessionEvent } from '../../session/types.ts';
import { call, note, prompt, read, reply, sessionOf, shell } from '../../testing.ts';
import { overviewOf } from '../overview.ts';
import type { AttentionKind } from './rows.ts';

function rows(kind: AttentionKind, ...events: SessionEvent[]): string[] {
  const session = sessionOf(events, { project: '/p' });
  session.changes = changesOf(session.events, new Contents(), '/p');
  return overviewOf(session).attention.flatMap((row) => (row.kind === kind ? row.text : []));
}

function edit(name: string, diff = '-a()\n+b()', action: FileEdit['action'] = 'modify'): SessionEvent {
  const path = name.startsWith('/') ? name : `/p/${name}`;
  return call('edit', { edits: [{ path, action, hunks: [{ oldStart: null, newStart: null, diff }] }] });
}

const passing = (command = 'npm test') => shell(command, 'Tests: 3 passed, 3 total');
const failing = (command = 'npm test') =>
  shell(command, 'FAIL src/cart.test.js\nTests: 1 failed, 2 passed, 3 total', 'failed');

test('an edit that was undone is not untested', () => {
  const [added, undone] = [' a()\n+log()', ' a()\n-log()'];
  const tested = [edit('a.js'), passing(), edit('a.js', added)];
  expect(rows('untested', ...tested)).toHaveLength(1);
  expect(rows('untested', ...tested, edit('a.js', undone))).toEqual([]);
});

test('what only a formatter changed is not untested, and what sed changed is', () => {
  const edits = [{ path: '/p/a.rs', action: 'modify', hunks: [], knownBy: 'name' }];
  const after = (command) => rows('untested', edit('a.rs'), passing(), { ...shell(command), edits });
  expect([after('cargo fmt'), after('sed -i s/a/b/ a.rs')].map(({ length }) => length)).toEqual([0, 1]);
});

describe('check-failing', () => {
  test('names a suite whose last run failed', () => {
    expect(rows('check-failing', passing(), failing())).toEqual([
      'Failed when last run: npm test (1 failed, 2 passed)',
    ]);
    expect(rows('check-failing', failing(), passing('npm test -- a.test.js'))[0]).toContain('a part passed later');
  });

  test.each([
    ['it passed later', [failing(), passing()]],
    ['a part passed under another spelling', [failing('jest a.test.js'), passing('jest /p/a.test.js')]],
    ['a script may have run it again', [failing(), shell('./verify.sh')]],
    ['later steps were left out', [failing(), note('leftOut')]],
    ['CI failed before another push', [shell('gh pr checks', 'unit\tfail\t1m', 'failed'), shell('git push')]],
  ])('says nothing when %s', (_, events) => {
    expect(rows('check-failing', ...events)).toEqual([]);
  });
});

describe('untested', () => {
  test('lists the code that changed after the last run', () => {
    expect(rows('untested', edit('a.js'), passing(), edit('b.js'), edit('README.md'), edit('c.py'))).toEqual([
      'Changed after the last test run: b.js, c.py',
    ]);
  });

  test('says when that run was of a part, since more has changed after the whole', () => {
    const part = shell('jest a.test.js', 'Tests: 1 passed');
    expect(rows('untested', passing(), edit('a.js'), part, edit('b.js'))).toEqual([
      'Changed after the last test run, which was of a part: b.js',
    ]);
  });

  test('with no run, needs a sign that the project has tests', () => {
    expect(rows('untested', edit('a.js'))).toEqual([]);
    expect(rows('untested', read('/p/a.test.js'), edit('a.js'))).toEqual([
      'No test run was seen after changes to a.js',
    ]);
  });

  test('passes over comments, files elsewhere, and code that a script may have tested', () => {
    expect(rows('untested', passing(), edit('a.js', '-// a\n+// b'), edit('/other/b.js'))).toEqual([]);
    expect(rows('untested', passing(), edit('a.js'), shell('bin/ci'))).toEqual([]);
  });
});

describe('tests-weakened', () => {
  const file = 'src/cart.test.js';
  const skip = (path = file) => edit(path, "-it('adds', () => {\n+it.skip('adds', () => {");
  const loss = () => edit(file, '-expect(total).toBe(3);\n expect(count).toBe(1);');

  test('tells of a skip, lost assertions and a deleted file', () => {
    expect(
      [skip(), loss(), edit(file, '-x', 'delete')].flatMap((each) => rows('tests-weakened', failing(), each)),
    ).toEqual([
      `Skipped a test after a failed run, in ${file}`,
      `Removed assertions after a failed run, in ${file}`,
      `Deleted while its tests were failing: ${file}`,
    ]);
  });

  test.each([
    ['the suite was passing', [failing(), passing(), skip()]],
    ['another file was failing', [failing(), skip('src/user.test.js')]],
    ['an assertion was only changed', [failing(), edit(file, '-expect(a).toBe(3);\n+expect(a).toBe(4);')]],
    ['an assertion moved', [failing(), loss(), edit('b.test.js', '+expect(total).toBe(3);')]],
    [
      'the skip was taken back',
      [failing(), skip(), passing(), edit(file, "-it.skip('adds', () => {\n+it('adds', () => {")],
    ],
  ])('says nothing when %s', (_, events) => {
    expect(rows('tests-weakened', ...events)).toEqual([]);
  });
});

describe('dependency', () => {
  test.each([
    ['package.json', '-    "a": "^1.0.0"\n+    "a": "^2.0.0",\n+    "new": "^1.0.0"'],
    ['Cargo.toml', ' [dependencies]\n+new = { version = "1", features = ["x"] }'],
    ['pyproject.toml', ' dependencies = [\n+  "new>=2",'],
    ['requirements-dev.txt', '+# why\n+new==1.0'],
    ['Gemfile', '+gem "new"'],
    ['pom.xml', '+<plugin>\n+<artifactId>other</artifactId>\n+<dependency>\n+<artifactId>new</artifactId>'],
    ['app/build.gradle.kts', '+    testImplementation("org.x:new:1.0")'],
    ['App.csproj', '+<PackageReference Include="new" Version="1" />'],
    ['mix.exs', '+      {:new, "~> 1.0"},'],
  ])('is found in an edit of %s', (name, diff) => {
    expect(rows('dependency', edit(name, diff))).toEqual(['Added the dependency new']);
  });

  test.each([
    [
      'package.json',
      '+  "version": "1.1.0",\n+  "scripts": {\n+    "zip": "7z a x",\n+  "overrides": {\n+    "a": "1.0.0"',
    ],
    ['Cargo.toml', '+edition = "2021"\n+[profile.release]\n+debug = "1"'],
    ['pyproject.toml', '+requires-python = ">=3.11"\n+[build-system]\n+  "hatchling>=1",'],
    ['go.mod', '+\texample.com/x v1.0.0 // indirect'],
    ['test/fixtures/Gemfile', '+gem "x"'],
  ])('is not taken from other lines of %s', (name, diff) => {
    expect(rows('dependency', edit(name, diff))).toEqual([]);
  });
});

describe('sensitive-file', () => {
  test('lists each sort, with files outside the project last', () => {
    const paths = ['/h/.claude/projects/p/memory/a.md', '/h/.zshrc', 'db/migrate/01_a.rb', '.env', '.gitlab-ci.yml'];
    expect(rows('sensitive-file', ...paths.map((path) => edit(path)))).toEqual([
      'Changed CI: .gitlab-ci.yml',
      'Changed environment or credential files: .env',
      'Changed database migrations: db/migrate/01_a.rb',
      'Changed outside the project: /h/.zshrc',
      "Changed the assistant's own notes, outside the project: a.md",
    ]);
  });

  test.each([
    '.env.example',
    'src/migrations/runner.ts',
    '/tmp/a.js',
    '/h/.claude/plans/a.md',
    '/h/.codex/worktrees/1/p/a.js',
  ])('passes over %s', (path) => {
    expect(rows('sensitive-file', edit(path))).toEqual([]);
  });

  test('an edit that missed, and was then made elsewhere, gives no row', () => {
    expect(rows('sensitive-file', { ...edit('.env'), outcome: 'failed' } as SessionEvent, edit('a.js'))).toEqual([]);
  });
});

describe('user-reported', () => {
  const afterChange = (text: string): string[] =>
    rows('user-reported', prompt('Add a cart'), edit('a.js'), reply('Done'), prompt(text));

  test('passes over an error that is pasted while the work on it goes on', () => {
    const pasted = prompt('TypeError: cart is undefined', { midTurn: true });
    expect(rows('user-reported', prompt('The cart crashes'), edit('a.js'), pasted)).toEqual([]);
  });

  test('quotes a pasted error, whatever language surrounds it', () => {
    expect(afterChange('Katso tätä\nTypeError: cart is undefined\n    at add (a.js:3:1)')).toEqual([
      'After a change, the user reported “TypeError: cart is undefined”',
    ]);
  });

  test.each(["It still doesn't work", '还是报错', 'Why did you delete the header?'])(
    'takes “%s” at its word',
    (text) => {
      expect(afterChange(text)).toEqual([expect.stringContaining(`“${text}”`)]);
    },
  );

  test.each([
    'Now add error handling',
    "If it doesn't work, use the cache",
    'It should raise ValueError: empty cart',
    'Use this:\nexcept KeyError:\n  error: string;',
  ])('“%s” reports nothing', (text) => {
    expect(afterChange(text)).toEqual([]);
  });

  test('an error that came before any change is the request', () => {
    expect(rows('user-reported', prompt('TypeError: x is undefined'), edit('a.js'))).toEqual([]);
  });
});
