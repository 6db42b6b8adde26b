import type { CheckAction, CheckKind } from '../session/actions.ts';

export type Verdict = 'passed' | 'failed' | 'unknown';

/** Lines by which a tool says how it ended, other than a count of tests. */
interface Marks {
  /** The suites that print them. A script of one of the `kinds` may too. */
  tool: RegExp;
  kinds: CheckKind[];
  failed: RegExp;
  passed?: RegExp;
}

const MARKS: Marks[] = [
  {
    tool: /jest|vitest/,
    kinds: ['test'],
    failed: /^ *(?:Test Files|Test Suites:) +[1-9]\d* failed|^ +Errors +[1-9]\d* error|^ ?FAIL +\S+\.[cm]?[jt]sx?\b/m,
  },
  {
    tool: /pytest/,
    kinds: ['test'],
    failed: /^(?:FAILED|ERROR) \S+\.py\b|^ImportError while loading conftest|^[.sxX]*[FE][.sxXFE]* +\[ *\d+%\]$/m,
    // With `-qq` there is no summary, but failures would be listed after the last row of dots.
    passed: /^[.sxX]+ +\[100%\]$(?!\n(?:=+ (?:FAILURES|ERRORS)))/m,
  },
  { tool: /^go /, kinds: ['test'], failed: /^(?:FAIL\b|panic: |\s*--- FAIL)/m },
  {
    tool: /rspec|rails/,
    kinds: ['test'],
    failed: /errors? occurred outside of examples|^(?:Failure|Error):\n\S+#test_/m,
  },
  { tool: /^go (?:build|vet)/, kinds: [], failed: /^(?:vet: )?\S+\.go:\d+:\d+: /m },
  {
    tool: /^(?:mvn|gradle)/,
    kinds: ['test', 'build'],
    failed: /BUILD FAIL(?:URE|ED)|^\[ERROR\] (?:Failed to execute goal|COMPILATION ERROR)/m,
    passed: /BUILD SUCCESS/,
  },
  { tool: /^cargo test/, kinds: ['test'], failed: /^error: (?:could not compile|test failed)/m },
  {
    tool: /^cargo (?!test|nextest|fmt)/,
    kinds: ['build', 'lint'],
    failed: /^error(?:\[E\d+\]|: could not compile)/m,
    passed: /^ +Finished .*target/m,
  },
  { tool: /tsc|tsgo/, kinds: ['build', 'lint'], failed: /\berror TS\d+:/ },
  {
    tool: /^(?:vite|next|nuxt|astro) build|webpack/,
    kinds: ['build'],
    failed:
      /^(?:Failed to (?:compile|type check)|error during build|> Build (?:error|failed))|compiled with \d+ errors?/m,
    passed: /✓ built in |^Route \((?:app|pages)\)|^ƒ +\(Dynamic\)|^○ +\(Static\)|webpack .*compiled successfully/m,
  },
  {
    tool: /^(?:dotnet build|msbuild|xcodebuild)/,
    kinds: ['build'],
    failed: /Build FAILED|BUILD FAILED/,
    passed: /Build succeeded|BUILD SUCCEEDED/,
  },
  { tool: /^swift build/, kinds: [], failed: /^(?:\S+ )?error: /m, passed: /^Build complete!/m },
  { tool: /^docker/, kinds: [], failed: /failed to solve/, passed: /naming to \S+|^Successfully built/m },
  {
    tool: /eslint|next lint|stylelint/,
    kinds: ['lint'],
    failed: /✖ \d+ problems? \([1-9]/,
    passed: /✖ \d+ problems? \(0 errors|No ESLint warnings or errors/,
  },
  {
    tool: /^ruff(?! format)/,
    kinds: ['lint'],
    failed: /^Found \d+ errors?(?:\.| \(\d+ fixed, [1-9])/m,
    passed: /^All checks passed!|fixed, 0 remaining/m,
  },
  {
    tool: /^(?:ruff format|black)/,
    kinds: ['lint'],
    failed: /would be reformatted/,
    passed: /already formatted|would be left unchanged/,
  },
  {
    tool: /^biome/,
    kinds: ['lint'],
    failed: /^Found \d+ errors?\./m,
    passed: /^Checked \d+ files? in .*$(?!\nFound)/m,
  },
  { tool: /mypy/, kinds: ['lint'], failed: /^Found \d+ errors? in \d+ file/m, passed: /^Success: no issues found/m },
  { tool: /pyright/, kinds: ['lint'], failed: /^[1-9]\d* errors?, \d+ warning/m, passed: /^0 errors, \d+ warning/m },
  { tool: /prettier/, kinds: ['lint'], failed: /Code style issues found/, passed: /All matched files use Prettier/ },
  {
    tool: /rubocop/,
    kinds: ['lint'],
    failed: /inspected, (\d+) offenses? detected(?!, \1 offenses? corrected)|^::error file=\S+\.rb,/m,
    passed: /inspected, no offenses|(\d+) offenses? detected, \1 offenses? corrected/,
  },
  {
    tool: /brakeman/,
    kinds: ['lint'],
    failed: /^Security Warnings: [1-9]/m,
    passed: /^Security Warnings: 0|^No warnings found/m,
  },
  { tool: /^markdownlint/, kinds: [], failed: /^\S+:\d+(?::\d+)? (?:error )?MD\d+/m },
  { tool: /golangci/, kinds: ['lint'], failed: /^[1-9]\d* issues?:/m, passed: /^0 issues\./m },
];

/** How script runners report that a script failed. Some give its name. */
const SCRIPT_FAILED =
  /^(?:npm (?:error|ERR!) (?:Lifecycle script|Test failed)|.?ELIFECYCLE|.?ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL|error Command failed with exit code|g?make(?:\[\d+\])?: \*\*\* .*Error \d|\[(\S+)\] ERROR task failed|error: (?:script "(\S+)" exited|Recipe `(\S+)` failed))/gm;

/** How a check stands to the other programs whose output is mixed with its own. */
interface Company {
  isAlone: boolean;
  /** Another prints the same marks. */
  hasTwin: boolean;
}

/** What an output says of this check. */
export function markedVerdict({ kind, suite, isScript }: CheckAction, output: string, company: Company): Verdict {
  const script = suite.split(' ')[1] ?? suite;
  const reports = isScript ? [...output.matchAll(SCRIPT_FAILED)] : [];
  if (reports.some(([, ...names]) => company.isAlone || names.includes(script))) return 'failed';
  if (company.hasTwin) return 'unknown';
  const own = MARKS.filter(({ tool, kinds }) => (isScript ? kinds.includes(kind) : tool.test(suite)));
  if (own.some(({ failed }) => failed.test(output))) return 'failed';
  return own.some(({ passed }) => passed?.test(output)) ? 'passed' : 'unknown';
}
