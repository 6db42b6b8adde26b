import { plainText } from '../text/text.ts';

export interface TestCounts {
  passed: number;
  failed: number;
  skipped: number;
  /** Set where the runner counts packages, not tests. */
  packages?: true;
}

/** Summaries stand at the end of a run. */
const TAIL_LENGTH = 20_000;

type Reader = (output: string) => TestCounts | null;

function sum(text: string, pattern: RegExp): number {
  let total = 0;
  for (const match of text.matchAll(pattern)) total += Number(match.slice(1).find(Boolean) ?? 0);
  return total;
}

/** Reads the lines that `summary` matches: the last one, or all of them where a run prints one per suite. */
function reader(summary: RegExp, which: 'last' | 'all', read: (lines: string) => TestCounts): Reader {
  return (output) => {
    const lines = output.match(summary);
    return lines && read(which === 'last' ? (lines.at(-1) ?? '') : lines.join('\n'));
  };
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
  failed: sum(lines, /fail(?:ed)?:? +(\d+)/gi),
  skipped: sum(lines, /skipped:? +(\d+)/gi),
});

/** "4 tests, 1 failure" and "Tests run: 4, Failures: 1" */
function outOfTotal(summary: string): TestCounts {
  // ExUnit counts doctests and properties apart from its tests, and so do we.
  const lines = summary.replace(/\d+ (?:doctests?|propert\w+), (?=.*\d tests?,)/g, '');
  const total = sum(
    lines,
    /(?:Ran|Tests(?: run)?:) (\d+)|(?<!Ran )\b(\d+) (?:(?:doc)?tests?|propert|examples?|runs?)/g,
  );
  const failed = sum(lines, /(?:failures|errors)(?:: |=)(\d+)|(\d+) (?:failures?|failed|errors?)\b/gi);
  const skipped = sum(lines, /skipped(?:: |=)(\d+)|(\d+) (?:skip(?:s|ped)|pending|excluded)\b/gi);
  return { passed: Math.max(0, total - failed - skipped), failed, skipped };
}

const READERS: Reader[] = [
  // Jest, Vitest, Pest
  reader(/^ *Tests:? +\d+ (?:passed|failed|skipped).*/gm, 'last', countThenWord),
  // node --test
  reader(/^[ℹ#] pass \d+\n[ℹ#] fail \d+(?:\n[ℹ#] cancelled \d+\n[ℹ#] skipped \d+)?/gm, 'last', wordThenCount),
  // Cargo
  reader(/^test result: .*/gm, 'all', countThenWord),
  // pytest, Deno, nextest
  reader(
    /^(?:=+ |(?:ok|FAILED) \| | +Summary .* run: )?\d+ (?:passed|failed|errors?|skipped)(?:,.*| in .*| \|.*)/gm,
    'last',
    countThenWord,
  ),
  // Mocha, Playwright, Bun
  reader(/^ +\d+ (?:pass(?:ing|ed)?|fail(?:ing|ed)?|pending|skip(?:ped)?)(?: \(.*\))?$/gm, 'all', countThenWord),
  // .NET
  reader(/^(?:Passed|Failed)! +- .*/gm, 'all', wordThenCount),
  // ExUnit, RSpec, Minitest, Gradle
  reader(/^\d+ (?:(?:doc)?tests?|propert(?:y|ies)|examples?|runs?)(?: completed)?,.* fail.*/gm, 'last', outOfTotal),
  // Maven, PHPUnit
  reader(/(?:Tests run: \d+, Failures|^Tests: \d+, Assertions|^OK \(\d+ tests?,).*/gm, 'last', outOfTotal),
  // unittest
  reader(/^Ran \d+ tests? in .*\n+(?:OK|FAILED).*/gm, 'last', outOfTotal),
  // A script of the project's own
  reader(/^\d+ tests? (?:passed|failed).*/gm, 'last', countThenWord),
  // go test -v
  reader(/^--- (?:PASS|FAIL|SKIP)/gm, 'all', (lines) => {
    const count = (word: string): number => lines.split(word).length - 1;
    return { passed: count('PASS'), failed: count('FAIL'), skipped: count('SKIP') };
  }),
  // go test
  reader(/^(?:ok {1,2}|FAIL)\t\S+[\t ].*/gm, 'all', (lines) => {
    const count = (pattern: RegExp): number => lines.match(pattern)?.length ?? 0;
    return { passed: count(/^ok/gm), failed: count(/^FAIL/gm), skipped: 0, packages: true };
  }),
];

/** The counts that a test runner printed, or null if the output has none. */
export function testCounts(output: string): TestCounts | null {
  const tail = plainText(output.slice(-TAIL_LENGTH));
  for (const read of READERS) {
    const counts = read(tail);
    if (counts && counts.passed + counts.failed + counts.skipped > 0) return counts;
  }
  return null;
}

export function describeTests({ passed, failed, skipped, packages }: TestCounts): string {
  return (
    (packages ? 'packages: ' : '') +
    [failed && `${failed} failed`, passed && `${passed} passed`, skipped && `${skipped} skipped`]
      .filter(Boolean)
      .join(', ')
  );
}
