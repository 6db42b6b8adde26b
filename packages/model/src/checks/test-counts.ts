export interface TestCounts {
  passed: number;
  failed: number;
  skipped: number;
  /** Set where the runner counts packages, not tests. */
  packages?: true;
}

/** What one run of a test runner printed at its end. */
export interface Summary {
  /** The format, which tells one runner from another. */
  runner: string;
  counts: TestCounts;
}

function sum(text: string, pattern: RegExp): number {
  let total = 0;
  for (const match of text.matchAll(pattern)) total += Number(match.slice(1).find(Boolean) ?? 0);
  return total;
}

/** "3 passed, 1 failed" */
const countThenWord = (lines: string): TestCounts => ({
  passed: sum(lines, /(\d+) (?:tests? )?pass(?:ed|ing)?\b/g),
  failed: sum(lines, /(\d+) (?:tests? )?(?:fail(?:ed|ing)?|errors?)\b/g),
  skipped: sum(lines, /(\d+) (?:skip(?:ped)?|ignored|pending)\b/g),
});

/** "Passed: 3, Failed: 1" */
const wordThenCount = (lines: string): TestCounts => ({
  passed: sum(lines, /pass(?:ed)?:? +(\d+)/gi),
  failed: sum(lines, /(?:fail(?:ed)?|cancelled):? +(\d+)/gi),
  skipped: sum(lines, /skipped:? +(\d+)/gi),
});

/** "4 tests, 1 failure" and "Tests run: 4, Failures: 1" */
function outOfTotal(summary: string): TestCounts {
  // ExUnit counts doctests and properties apart from its tests, and so do we.
  const lines = summary.replace(/\d+ (?:doctests?|propert\w+), (?=.*\d tests?,)/g, '');
  const total = sum(
    lines,
    /(?:Ran|Tests(?: run)?:|out of) (\d+)|(?<!Ran )\b(\d+) (?:(?:doc)?tests?(?! failed)|propert|examples?|runs?|specs?)/g,
  );
  const failed = sum(lines, /(?:failures|errors)(?:: |=)(\d+)|(\d+) (?:failures?|(?:tests )?failed|errors?)\b/gi);
  const skipped = sum(lines, /skipped(?:: |=)(\d+)|(\d+) (?:skip(?:s|ped)|pending|excluded)\b/gi);
  return { passed: Math.max(0, total - failed - skipped), failed, skipped };
}

const tally =
  (passed: RegExp, failed: RegExp, skipped?: RegExp) =>
  (lines: string): TestCounts => {
    const count = (pattern?: RegExp): number => (pattern && lines.match(pattern)?.length) ?? 0;
    return { passed: count(passed), failed: count(failed), skipped: count(skipped) };
  };

/** A package that was tested twice counts once. */
function goPackages(lines: string): TestCounts {
  const count = (pattern: RegExp): number => new Set(lines.match(pattern)).size;
  return {
    passed: count(/^ok(?!.*no tests to run)\s+\S+/gm),
    failed: count(/^FAIL\s+\S+/gm),
    skipped: 0,
    packages: true,
  };
}

/** "00:02 +7 ~1 -2" */
const signs = (line: string): TestCounts => ({
  passed: sum(line, /\+(\d+)/g),
  failed: sum(line, /-(\d+)/g),
  skipped: sum(line, /~(\d+)/g),
});

/**
 * Each match is one run's summary, or with `parts` all the matches together are.
 * Of the rows for one runner, only the first that matches is read.
 */
const FORMATS: [runner: string, pattern: RegExp, read: (lines: string) => TestCounts, parts?: 'parts'][] = [
  // Also Vitest and Pest.
  ['jest', /^ *Tests:? +\d+ (?:passed|failed|skipped).*/gm, countThenWord],
  ['node', /^[ℹ#] pass \d+\n[ℹ#] fail \d+(?:\n[ℹ#] cancelled \d+\n[ℹ#] skipped \d+)?/gm, wordThenCount],
  ['cargo', /^test result: .*/gm, countThenWord, 'parts'],
  // Also Deno and nextest.
  [
    'pytest',
    /^(?:=+ |(?:ok|FAILED) \| | +Summary .* run: )?\d+ (?:passed|failed|errors?|skipped)(?:(?:, \d+ \w+)* in [\d.]+ ?s.*|(?:, \d+ (?:passed|failed|skipped))+$| \| \d.*)/gm,
    countThenWord,
  ],
  // Also Playwright and Bun.
  ['mocha', /^ +\d+ (?:pass(?:ing|ed)?|fail(?:ing|ed)?|pending|skip(?:ped)?)(?: \(.*\))?$/gm, countThenWord, 'parts'],
  ['dotnet', /^(?:Passed|Failed)! +- .*/gm, wordThenCount, 'parts'],
  ['dotnet', /^Test summary: total.*/gm, (line) => wordThenCount(line.replace('succeeded', 'passed'))],
  ['pester', /^Tests Passed: \d+,\s+Failed: \d+(?:,\s+Skipped: \d+)?/gm, wordThenCount],
  ['sbt', /^Tests: succeeded \d.*/gm, (line) => wordThenCount(line.replace('succeeded', 'passed'))],
  ['minitest', /^\d+ runs, \d+ assertions, \d+ fail.*/gm, outOfTotal],
  // Also ExUnit, Jasmine, Bats and Gradle.
  [
    'rspec',
    /^\d+ (?:(?:doc)?tests?|propert(?:y|ies)|examples?|specs?)(?: completed)?, (?:\d+ \w+, )*\d+ fail.*/gm,
    outOfTotal,
  ],
  ['maven', /^Tests run: \d+, Failures: \d+(?:, \w+: \d+)* *$/gm, outOfTotal],
  ['maven', /^Tests run: \d+, Failures: \d+(?:, \w+: \d+)*/gm, outOfTotal, 'parts'],
  ['phpunit', /^(?:Tests: \d+, Assertions|OK \(\d+ tests?,).*/gm, outOfTotal],
  [
    'unittest',
    /^Ran \d+ tests? in .*\n+(?:OK|FAILED).*/gm,
    (lines) => outOfTotal(lines.replace(/expected failures=\d+/, '')),
  ],
  ['xctest', /(?<='(?:All|Selected) tests' .{1,60}\n)\s*Executed \d+ tests?, with .*/g, outOfTotal],
  ['ctest', /^\d+% tests passed, \d+ tests failed out of \d+/gm, outOfTotal],
  [
    'gtest',
    /^\[ {2}(?:PASSED|FAILED) {2}\] \d+ tests?/gm,
    (lines) => wordThenCount(lines.replaceAll(']', '')),
    'parts',
  ],
  ['dart', /^\d\d:\d\d \+\d+(?: [~-]\d+)*(?=: (?:All tests passed|Some tests failed))/gm, signs],
  ['script', /^\d+ tests? (?:passed|failed).*/gm, countThenWord],
  ['go', /^(?:ok|FAIL)[ \t]+\S+[ \t]+(?:[\d.]+s|\(cached\)|\[\w+ failed\]).*/gm, goPackages, 'parts'],
  ['go', /^--- (?:PASS|FAIL|SKIP): /gm, tally(/PASS/g, /FAIL/g, /SKIP/g), 'parts'],
];

/** What task runners and loggers put before each line: `[test] `, `api:test: `, `packages/api test: `, `web-1  | `. */
const PREFIX = /^(?:\[[\w:./@-]{1,80}\]|[\w./@-]{1,80}[: ]test[\w:-]{0,40}:|[\w.-]{1,80}[-_]\d+ +\|) /gm;

/** No summary is longer. This bounds the work on a line that only opens like one. */
const SUMMARY_LENGTH = 1000;

/** Every test runner's summary in a plain text, in order. */
export function summariesIn(text: string): Summary[] {
  const output = text.replace(PREFIX, '');
  const found: (Summary & { index: number })[] = [];
  for (const [runner, pattern, read, parts] of FORMATS) {
    if (found.some((each) => each.runner === runner) || output.search(pattern) < 0) continue;
    const matches = [...output.matchAll(pattern)];
    for (const group of parts ? [matches] : matches.map((match) => [match])) {
      const counts = read(group.map(([lines]) => lines.slice(0, SUMMARY_LENGTH)).join('\n'));
      if (counts.passed + counts.failed + counts.skipped) found.push({ runner, counts, index: group[0]?.index ?? 0 });
    }
  }
  return found.sort((a, b) => a.index - b.index);
}

/** Packages and tests cannot be added up, so packages count only where they are alone or one of them failed. */
export function totalOf(summaries: Summary[]): TestCounts | null {
  const all = summaries.map(({ counts }) => counts);
  const packages = all.find((each) => each.packages);
  if (packages && (packages.failed || all.length === 1)) return packages;
  const total = (name: 'passed' | 'failed' | 'skipped'): number =>
    all.reduce((count, each) => count + (each.packages ? 0 : each[name]), 0);
  return all.length ? { passed: total('passed'), failed: total('failed'), skipped: total('skipped') } : null;
}

export function describeTests({ passed, failed, skipped, packages }: TestCounts): string {
  return (
    (packages ? 'packages: ' : '') +
    [failed && `${failed} failed`, passed && `${passed} passed`, skipped && `${skipped} skipped`]
      .filter(Boolean)
      .join(', ')
  );
}
