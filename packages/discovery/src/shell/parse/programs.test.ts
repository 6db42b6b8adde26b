import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { programsOf } from './programs.ts';

const read = (line, dialect?) => programsOf(line, dialect ? 'C:\\p' : '/p', dialect).programs;
const words = (line, dialect?) =>
  read(line, dialect).map(({ name, args }) => [name, ...args.map(({ value }) => value)].join('|'));
const named = (line, field) =>
  read(line)
    .filter((program) => program[field])
    .map(({ name }) => name)
    .join(' ');

test.each([
  ['# npm test\nrm "my file.txt"', ['rm|my file.txt']],
  ['if npm test; then echo ok; fi', ['npm|test', 'echo|ok']],
  ['F=a.txt; T="npm run"; rm "$F" ${F}.bak; $T lint', ['rm|a.txt|a.txt.bak', 'npm|run|lint']],
  ["git commit -m \"$(cat <<'EOF'\nIt's (done)\nEOF\n)\"", ["git|commit|-m|It's (done)"]],
  ['for f in a b; do rm $f; done', ['rm|a', 'rm|b']],
  ['unused() { rm a; }; used() { rm b; }; used', ['rm|b']],
  ['echo $(git rev-parse HEAD)', ['git|rev-parse|HEAD', 'echo|$(git rev-parse HEAD)']],
  ["zsh -lc 'mise exec ruby@3 -- bundle exec rspec spec/a'", ['rspec|spec/a']],
  ['sudo -u me env A=1 timeout -k 2 30 npx -y vitest@4 run', ['vitest|run']],
  ['docker compose -f dev.yml exec -T -e A=1 web bin/rails test', ['rails|test']],
  ['uv run --with rich python -m pytest -q', ['pytest|-q']],
  ['ssh -p 22 box "cd app && make"', ['make']],
  ['bash <<EOF\nmake\nEOF', ['make']],
  ['command -v jest; docker ps; uv sync', ['command|-v|jest', 'docker|ps', 'uv|sync']],
])('finds the programs of %j', (line, expected) => expect(words(line)).toEqual(expected));

test('tells literal words from those known only at run time', () => {
  const [{ args }] = read('A=1; if x; then A=2; fi; rm a "*" *.js $B $A').slice(1);
  expect(args.map((word) => (word.isPattern ? 'pattern' : word.literal))).toEqual([
    true,
    true,
    'pattern',
    false,
    false,
  ]);
  expect(read('ls | xargs rm')[1].args).toMatchObject([{ literal: false }]);
});

test('follows the folder', () => {
  const folders = read('cd a; x; (cd ../b; x); x; git -C c -c k=v status; cd "$D"; x; cd /q; x').map((p) => p.folder);
  expect(folders).toEqual(['/p/a', '/p/b', '/p/a', '/p/a/c', null, '/q']);
  expect(programsOf('cd /c/p/a', 'C:\\p').folder).toBe('C:/p/a');
});

test.each([
  ["cat <<'E'\n$a\\$\nE", '$a\\$\n'],
  ['a=1; cat <<E\n$a \\$b\nE', '1 $b\n'],
  ['cat <<E\n\\$b\nE', '$b\n'],
  ['cat <<-E\n\tx\n\tE', 'x\n'],
  ['cat <<E\n$a\nE', null],
  ['cat <<< hi', 'hi\n'],
  ['echo -n a b | tee f', 'a b'],
  ["printf '%s\\n' a b | sudo tee f", 'a\nb\n'],
  ['date | tee f', null],
])('knows the input of %j', (line, stdin) => expect(read(line).at(-1).stdin).toBe(stdin));

test('keeps the environment, redirects and place', () => {
  expect(read('A=1 make >> log 2>&1 2>err')).toMatchObject([
    {
      env: { A: '1' },
      text: 'A=1 make >> log 2>&1 2>err',
      redirects: [
        { target: { value: 'log' }, appends: true, stream: 'output' },
        { target: { value: 'err' }, appends: false, stream: 'errors' },
      ],
    },
  ]);
  expect(read('docker exec db sh -c "dump > in" > out')).toMatchObject([
    { name: '', place: 'here', folder: '/p', redirects: [{ target: { value: 'out' } }] },
    { name: 'dump', place: 'container', folder: null, redirects: [{ target: { value: 'in' } }] },
  ]);
});

test.each([
  ['a && b', 'a b', 'a b'],
  ['a && b; c', 'a c', 'c'],
  ['a | b', 'a b', 'b'],
  ['set -euo pipefail; a | b; c', 'a b c', 'a b c'],
  ['a || b', 'a', 'b'],
  ['a || exit 1; b', 'a b', 'a b'],
  ['if a; then b; fi', 'a', 'b'],
  ['a & b', 'a b', 'b'],
  ['! a', 'a', ''],
  ['sh -c "a && b" | c', 'a c', 'c'],
])('in %j, knows what ran and whose status counts', (line, ran, decides) => {
  expect([named(line, 'surelyRan'), named(line, 'decides')]).toEqual([ran, decides]);
});

describe('PowerShell', () => {
  test.each([
    ['npm test 2>&1 | Select-Object -Last 5 # done', ['npm|test', 'select-object|-Last|5']],
    ["git commit -q -m @'\nIt's; done\n'@\ngit push", ["git|commit|-q|-m|It's; done", 'git|push']],
    ['$m = "a`tb"; & "C:\\bin\\git.exe" commit `\n -m $m', ['git|commit|-m|a\tb']],
    ['$r = Invoke-Pester -Path .\\t; "n: $($r.Count("x"))"', ['invoke-pester|-Path|.\\t']],
    ['if (Test-Path a) { Remove-Item a } else { "no" }', ['test-path|a', 'remove-item|a']],
    ['pwsh -NoProfile -Command "go test ./..."', ['go|test|./...']],
  ])('finds the programs of %j', (line, expected) => expect(words(line, 'powershell')).toEqual(expected));

  test('follows the folder, and pipes a here-string', () => {
    expect(read("cd .\\web; @'\nhi\n'@ | Set-Content a.txt", 'powershell')).toMatchObject([
      { folder: 'C:/p/web', stdin: 'hi\n' },
    ]);
  });
});

test.each([
  ['nested substitutions', '$('.repeat(50_000)],
  ['nested groups', '{ ('.repeat(50_000)],
  ['a long line', 'a'.repeat(600_000)],
  ['thousands of programs', 'git push --force;'.repeat(2000)],
  ['endless wrappers', `${'sudo '.repeat(1000)}ls`],
])('refuses %s', (_, line) => {
  for (const dialect of ['bash', 'powershell']) expect(programsOf(line, '/p', dialect).complete).toBe(false);
});

test('refuses a function that calls itself, and a variable that doubles', () => {
  for (const line of ['f() { f; f; }; f', `a=xx; ${'a=$a$a; '.repeat(60)}`])
    expect(programsOf(line, '/p').complete).toBe(false);
});

test('loses track of a folder that grows without end', () => {
  expect(programsOf('cd a;'.repeat(5000), '/p').folder).toBeNull();
});

test('reads any text without throwing', () => {
  const piece = fc.constantFrom(
    ..."$( ) ${ } { \" ' ` \\ \n ; | && < <<E E > @' = a if for do sh -c cd".split(' '),
    ' ',
  );
  fc.assert(
    fc.property(
      fc.array(piece, { maxLength: 30, size: 'max' }),
      fc.constantFrom('bash', 'powershell'),
      (pieces, dialect) => {
        programsOf(pieces.join(''), '/p', dialect);
      },
    ),
    { seed: 3, numRuns: 1500 },
  );
});
