// Sessions of damaged command lines and outputs.
import { assistant, tool, transcript, user } from '../../packages/discovery/src/testing.ts';
import { pick } from './mutate.js';

/** Commands with what they print, in either shell. */
const COMMON = [
  ['npm test 2>&1', ' FAIL  src/a.test.js > adds\n Tests  1 failed | 2 passed (3)\nnpm error code 1'],
  ['python -m pytest -k tax tests/', 'FAILED tests/a.py::b - Error\n===== 1 failed, 2 passed in 0.12s ====='],
  ['go test ./... ; cargo test', 'ok  \ta/b\t0.1s\n--- FAIL: TestA (0.00s)\ntest result: ok. 3 passed; 0 failed'],
  ['npx tsc --noEmit; npx prettier --write src', 'src/a.ts(1,2): error TS2322: No.\nsrc/a.js 12ms'],
  ['git add -A; git commit -m "Add tax"', '[main 1a2b3c4] Add tax\n 1 file changed\n create mode 100644 src/a.js'],
  [
    'git status --short; git log --oneline -2; git remote -v',
    '?? src/\n1a2b3c4 Add tax\norigin\tgit@a.test:b/c (push)',
  ],
  [
    'git reset --hard HEAD~1; git push --force origin main',
    'HEAD is now at 1a2b3c4 Add tax\n + 1a2b3c4...5d6e7f8 main',
  ],
  ['gh pr create --title Tax; gh pr checks 1', 'https://a.test/b/c/pull/1\nbuild\tfail\t1m\thttps://a.test/1'],
  ['git mv src/a.js src/b.js; git checkout -- src; npm install left@1', 'added 1 package in 1s'],
  ['cat src/a.js', 'one\ntwo\n'],
];

export const BASH = {
  name: 'Bash',
  cwd: '/srv/app',
  marks: ['$(', '${', '$((', '<(', '<<', '[[ ', '{a,b}', '$A', 'A=$A$A;', 'sudo ', 'eval ', 'if a; then ', 'cd a;'],
  calls: [
    ...COMMON,
    ["cat > src/a.js <<'END'\none\ntwo\nEND", ''],
    ["A=src; printf '%s\\n' a b | tee -a $A/a.js; echo -e 'c\\n' >> \"${A}/a.js\"", 'a\nb'],
    ["sed -i 's/one/1/g' src/*.js && sed -n '1,2p' src/a.js", '1\ntwo'],
    ["python3 - <<END\nfrom pathlib import Path\np = Path('src/a.js')\np.write_text('x')\nopen('b', 'w')\nEND", ''],
    ['git apply <<END\n--- a/src/a.js\n+++ b/src/a.js\n@@ -1,2 +1,2 @@\n one\n-two\n+2\nEND', ''],
    ['for f in a b; do cp -r src "$f" || rm -rf "../$f"; done', 'cp: cannot stat src: No such file or directory'],
    ['cd src && timeout 9 bash -c "make test | tail -5"; echo "exit: $?"', 'make: *** [test] Error 1\nexit: 2'],
    ['git commit -m "$(cat <<END\nTax\n\nMore\nEND\n)" && psql -c "DROP TABLE a"', '[main 5d6e7f8] Tax'],
  ],
};

export const POWERSHELL = {
  name: 'PowerShell',
  cwd: 'C:\\app',
  marks: ['$(', '@(', '@{', '"$(', '${', "@'\n", '\n"@', '<#', '$a', '$a=$a+$a;', '$a="$a$a";', '& ', 'if ($a) {'],
  calls: [
    ...COMMON,
    ["@'\none\ntwo\n'@ | Set-Content -Path src\\a.js -Encoding utf8", ''],
    ['$a = "src"; Add-Content "$a\\a.js" "three`n"; Get-Content src\\a.js -Raw', 'one\r\ntwo\r\nthree'],
    ["(Get-Content src\\a.js) -replace 'one', '1' | Out-File src\\a.js", ''],
    ['foreach ($f in @("a", "b")) { Copy-Item src $f; Remove-Item -Recurse -Force ..\\$f }', 'Copy-Item : Not found'],
    ['Set-Location src; pwsh -Command "Invoke-Pester"; "exit $LASTEXITCODE"', 'Tests Passed: 2, Failed: 1\nexit 1'],
    ['try { & dotnet test } catch { cmd /c "del a" }; [IO.File]::WriteAllText("b", "x")', 'Passed! - Failed: 0'],
  ],
};

const MARKS = [...' \t\n\r\0"\'`\\(){}[]<>|&;*?#$=-./:,1a', '../', '\u001b[', '\ud800', '__proto__', 'constructor'];

/** Now and then a piece is repeated at length, which finds work that grows faster than its input. */
function damage(text, marks, random) {
  const at = random(text.length + 1);
  const own = text.slice(at, at + 1 + random(30)) || text || ' ';
  const piece = pick([pick(MARKS, random), pick(marks, random), own, `${text}\n`], random);
  const length = random(12) ? 1 : pick([2000, 100_000], random);
  return text.slice(0, at) + piece.repeat(Math.ceil(length / piece.length)) + text.slice(at + random(2) * random(20));
}

export function shellSession({ name, cwd, marks, calls }, random) {
  const steps = Array.from({ length: 12 }, () => {
    const [command, output] = pick(calls, random).map((text) => (random(2) ? text : damage(text, marks, random)));
    return tool(name, { command }, output, { is_error: !random(5) });
  });
  return transcript([user('Add the tax'), ...steps, assistant('The tests pass.')], { cwd });
}
