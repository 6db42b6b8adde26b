import { contentAt, isStillChanged, patchText, SessionBuilder, withoutWholeFiles } from '@vibe-replay/model';
import { describe, expect, test } from 'vitest';
import { abandoned, agent, call } from '../../../../model/src/testing.ts';
import { hunkEdit, wholeFileEdit } from '../../kit/patch.ts';
import { addShellActions } from '../session.ts';

const run = (command, more = {}) => call('shell', { command, description: null, exitCode: null, ...more });
const failed = (command, output = '') => run(command, { outcome: 'failed', exitCode: 1, output });
const powershell = (command) => run(command, { name: 'PowerShell' });
const create = (path, text) => wholeFileEdit(`/p/${path}`, null, text);
const patch = (path, diff) => hunkEdit(`/p/${path}`, [{ oldStart: null, newStart: null, diff }]);

/** A step is a command line, an event or a recorded edit. */
function unread(steps, project = '/p') {
  const builder = new SessionBuilder();
  const events = steps.map((step) => {
    if (typeof step === 'string') return run(step);
    if (!step.edit) return step;
    builder.contents.record(step.edit, step.content);
    return call('edit', { edits: [step.edit] });
  });
  return builder.finish({ id: 'one', source: 'test', assistant: 'Test', title: '', project }, events);
}
const load = (...steps) => addShellActions(unread(steps));

/** Each changed file's status and last content, with `?` where that is unknown. */
const filesOf = ({ changes }) =>
  Object.fromEntries(
    changes.filter(isStillChanged).map(({ path, status, versions }) => {
      const content = contentAt(versions, versions.length - 1);
      return [path.replace('/p/', ''), content === null ? status : `${status} ${content ?? '?'}`];
    }),
  );
const files = (...steps) => filesOf(load(...steps));

test.each([
  ["cat > a.py <<'EOF'\n$x\nEOF", { 'a.py': 'written $x\n' }],
  ['cat <<EOF > a.py\n$(date)\nEOF', { 'a.py': 'written ?' }],
  [
    'cd src && echo one > "my file.txt"; printf "%s\\n" two >> "my file.txt"',
    { 'src/my file.txt': 'written one\ntwo\n' },
  ],
  ['{ echo a; echo b; } > x.txt', { 'x.txt': 'written a\nb\n' }],
  ['echo a | tee x.txt y.txt', { 'x.txt': 'written a\n', 'y.txt': 'written a\n' }],
  ['echo a >> .gitignore', { '.gitignore': 'modified ?' }],
  ['zsh -lc "echo a > x.txt"', { 'x.txt': 'written a\n' }],
  ['echo a > /tmp/x.txt && cp /tmp/x.txt docs/', { 'docs/x.txt': 'written a\n' }],
  ['git mv a.js b.js', { 'a.js': 'deleted', 'b.js': 'written ?' }],
  ['jq . a.json > a.new && mv a.new a.json', { 'a.json': 'written ?' }],
  ['rm "my file.txt" src/{a,b}.js', { 'my file.txt': 'deleted', 'src/a.js': 'deleted', 'src/b.js': 'deleted' }],
  ['git rm -q old.js', { 'old.js': 'deleted' }],
  ["sed -i '' -e s/a/b/ a.js b.js", { 'a.js': 'modified ?', 'b.js': 'modified ?' }],
  ["perl -0pi -e 's/a/b/' a.js", { 'a.js': 'modified ?' }],
  ['npx prettier --write a.js', { 'a.js': 'modified ?' }],
  [
    "python3 - <<'EOF'\np = Path('a.md')\np.write_text(p.read_text() + 'x')\nopen('b.md').read()\nEOF",
    { 'a.md': 'modified ?' },
  ],
  [`node -e "fs.writeFileSync('a.json', x)"`, { 'a.json': 'written ?' }],
  ["apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: a.js\n+x\n*** End Patch\nEOF", { 'a.js': 'created x\n' }],
  ["git apply <<'EOF'\n--- /dev/null\n+++ b/a.js\n@@ -0,0 +1 @@\n+x\nEOF", { 'a.js': 'created x\n' }],
])('%s changes files', (command, expected) => expect(files(command)).toEqual(expected));

test.each([
  ["Set-Content -Path a.txt -Value 'one'; Add-Content a.txt 'two'", { 'a.txt': 'written one\ntwo\n' }],
  ["@'\none\n'@ | Out-File a.txt -Encoding utf8", { 'a.txt': 'written one\n' }],
  ['Remove-Item a.txt, b.txt -Force', { 'a.txt': 'deleted', 'b.txt': 'deleted' }],
  ['Rename-Item src/a.txt b.txt', { 'src/a.txt': 'deleted', 'src/b.txt': 'written ?' }],
  ['Remove-Item a.txt -WhatIf', {}],
])('PowerShell’s %s', (command, expected) => expect(files(powershell(command))).toEqual(expected));

test.each([
  'echo "rm a.js > b.js" # > c.js',
  'npm test > /dev/null 2>&1; npm test > test.log; echo a > /tmp/a.js; echo a > tmp/a.js',
  'rm -rf node_modules dist; rm -f coverage.out; git rm --cached a.js',
  'sed s/a/b/ a.js; prettier --check a.js; git checkout -- a.js; git apply --check x.patch',
  'echo a > "$file"; cd "$dir" && rm a.js',
  '[ -f a.js ] || echo a > a.js; if true; then rm b.js; fi',
  'npm test && rm a.js; echo done',
  'docker exec web sh -c "echo a > /p/a.js"; ssh host "rm /p/b.js"',
  'echo a > probe.js; node probe.js; rm probe.js',
  "python3 - <<'EOF'\ntext = '''\nopen('a.md', 'w')\n'''\nEOF",
])('%s changes nothing', (command) => expect(files(command)).toEqual({}));

describe('a call that went wrong', () => {
  const WRITE = 'cat > a.js <<EOF\nx\nEOF';

  test.each([
    ['refused', run(WRITE, { outcome: 'rejected' })],
    ['cancelled', failed(WRITE, 'Cancelled: parallel tool call errored')],
    ['rewound', abandoned([run(WRITE)])],
    ['failed alone', failed('rm a.js')],
    ['stopped before it', failed('npm test && rm a.js')],
    ['stopped by set -e', failed('set -e\nnpm test\nrm a.js\nnpm test')],
    ['unreadable', failed(`${WRITE}\nnpm test`, 'bash: -c: line 4: syntax error near x')],
    ['denied the file', failed(`${WRITE}\nnpm test`, 'bash: a.js: Permission denied')],
    [
      'hidden by a later command',
      run('rm a.js; ls', { output: "rm: cannot remove 'a.js': No such file or directory" }),
    ],
    ['a crash', run(`python3 -c "open('a.js', 'w')"; ls`, { output: 'Traceback (most recent call last):' })],
  ])('changes nothing if it was %s', (_, event) => expect(files(event)).toEqual({}));

  test('keeps a write that came before the failure', () => {
    expect(files(failed(`${WRITE}\nnpm test`), failed('echo y > b.js && npm test'))).toEqual({
      'a.js': 'written x\n',
      'b.js': 'written y\n',
    });
  });

  test('leaves a file that it may have changed unknown', () => {
    expect(files(create('a.js', 'x\n'), failed('npm test && echo y > a.js'))).toEqual({ 'a.js': 'created ?' });
  });
});

test('later edits build on what a command spelled out, and on nothing else', () => {
  const start = () => [create('a.js', 'one\n'), agent([run('echo two >> a.js')])];
  expect(files(...start(), patch('a.js', '-two\n+three'))).toEqual({ 'a.js': 'created one\nthree\n' });
  const [change] = load(...start(), 'sed -i s/one/1/ a.js', patch('a.js', '-two\n+three')).changes;
  expect(change).toMatchObject({ basis: 'edits', knownBy: 'name', unknownAfter: '3' });
});

test('a folder’s or a pattern’s files are those that the session knows', () => {
  const start = [create('src/a.go', 'a\n'), create('src/b.md', 'b\n')];
  expect(files(...start, 'gofmt -w .')).toEqual({ 'src/a.go': 'created ?', 'src/b.md': 'created b\n' });
  expect(files(...start, 'cd src && rm *.md')).toEqual({ 'src/a.go': 'created a\n' });
  expect(files(...start, 'mv src lib')).toEqual({ 'lib/a.go': 'written a\n', 'lib/b.md': 'written b\n' });
  expect(files(...start, 'rm -r src')).toEqual({});
});

test('a formatter that says it changed nothing leaves the content known', () => {
  expect(files(create('a.py', 'x\n'), run('ruff format .', { output: '3 files left unchanged' }))).toEqual({
    'a.py': 'created x\n',
  });
});

test('a file that is deleted and added again is modified', () => {
  expect(files('rm a.js', create('a.js', 'x\n'))).toEqual({ 'a.js': 'modified x\n' });
});

test('a written file is new if git says so only afterwards', () => {
  const status = () => run('git status --short', { output: '?? a.js\n' });
  expect(files('echo x > a.js', status())).toEqual({ 'a.js': 'created x\n' });
  expect(files(status(), 'echo x > a.js', status())).toEqual({ 'a.js': 'written x\n' });
});

describe('an earlier read', () => {
  const lines = (from, to) => Array.from({ length: to - from + 1 }, (_, index) => `line ${from + index}\n`).join('');
  const sed = (from, to, last = to) => run(`sed -n '${from},${to}p' a.js`, { output: lines(from, last) });
  const basisAfter = (...steps) => load(...steps, patch('a.js', '-line 2\n+two')).changes[0].basis;

  test('is the base if its pieces add up to the whole', () => {
    expect(basisAfter(run('cat a.js', { output: lines(1, 3) }))).toBe('net');
    expect(basisAfter(sed(1, 10), 'npm test', sed(10, 30, 20))).toBe('net');
    expect(basisAfter(sed(1, 10))).toBe('edits');
    expect(basisAfter(sed(1, 10), sed(12, 30, 20))).toBe('edits');
  });

  test.each(['git checkout main', 'node generate.js', 'prettier --write .'])('is outdated by %s', (command) => {
    expect(basisAfter(sed(1, 30, 20), command)).toBe('edits');
  });

  test('gives away no untouched line, nor does a copy of the file', () => {
    const { changes } = withoutWholeFiles(load(sed(1, 30, 20), patch('a.js', '-line 2\n+two'), 'cp a.js b.js'));
    expect(JSON.stringify(changes)).toContain('line 5');
    expect(JSON.stringify(changes)).not.toContain('line 6');
  });
});

test('the patch opens with the files that it lacks, and why', () => {
  const text = patchText(load(create('a.js', 'x\n'), 'sed -i s/a/b/ b.js; rm c.js').changes, '/p');
  expect(text).toMatch(
    /^# Not in this patch\. Changed by a command.*\n# +"b\.js"\n\n# Not in.*Deleted.*\n# +"c\.js"\n\ndiff --git a\/a\.js/,
  );
});

test('on Windows, both shells and the edit tool mean one file', () => {
  const steps = [
    wholeFileEdit('C:\\p\\a.txt', null, 'one\n'),
    run('echo two >> /c/p/a.txt', { name: 'Bash' }),
    powershell('Copy-Item .\\a.txt docs\\b.txt'),
  ];
  expect(filesOf(addShellActions(unread(steps, 'C:\\p')))).toEqual({
    'C:\\p\\a.txt': 'created one\ntwo\n',
    'C:\\p\\docs\\b.txt': 'written one\ntwo\n',
  });
});

test('a session that was stored without shell edits gains them, once', () => {
  const reread = (session) => addShellActions(JSON.parse(JSON.stringify(session)));
  const once = reread({
    ...unread([create('a.js', 'one\n'), 'echo two >> a.js', 'echo "[masked:secret]" > b.js']),
    masked: { secrets: 1, emails: 0, homes: 0, logins: 0 },
  });
  expect(filesOf(once)['a.js']).toBe('created one\ntwo\n');
  expect(once.changes.map(({ masked }) => masked)).toEqual([false, true]);
  expect(reread(once)).toEqual(once);
});

test('a stored session loses its temporary files, as a new one does', () => {
  const stored = unread([create('a.js', 'one\n'), 'ls']);
  stored.changes.push({ ...stored.changes[0], path: '/tmp/try/b.js' });
  expect(addShellActions(stored).changes.map(({ path }) => path)).toEqual(['/p/a.js']);
});

test('below a masked Windows home, commands are PowerShell’s and meet the files that tools wrote', () => {
  const steps = [
    wholeFileEdit('~\\App\\src\\a.js', null, 'one\n'),
    wholeFileEdit('~\\App\\b.js', null, 'one\n'),
    run('echo two >> ~/App/src/a.js', { name: 'Bash' }),
    'Remove-Item .\\b.js',
    'Set-Content ~\\AppData\\Local\\Temp\\c.txt one',
  ];
  expect(filesOf(addShellActions(unread(steps, '~\\App')))).toEqual({ '~\\App\\src\\a.js': 'created one\ntwo\n' });
});

// Each of these overflowed the stack, or took longer than a test may.
test.each([
  ['a path thousands of folders deep', `echo a > ${'a/'.repeat(50_000)}b`],
  ['a patch with a long first line', `git apply <<END\n--- ${'a'.repeat(400_000)}\nEND`],
  ['an output of blank lines', failed('rm a.js', '\n'.repeat(500_000))],
])('%s changes no file', (_, step) => expect(files(step)).toEqual({}));
