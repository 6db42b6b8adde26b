import { escapeRegExp } from '../text/search-text.ts';
import { markedVerdict, type Verdict } from './marks.ts';
import { type Check, isCheck, mayRunTests, type ShellCall } from './shell-call.ts';
import type { TestCounts } from './test-counts.ts';

/** Words that keep a test run with no summary from counting as passed. */
export const DOUBTFUL = /no tests?\b|(?<!\b0 )\bfail|\b0 (?:tests|runs|examples|passing)/i;
export const NO_OUTPUT = /^\s*(?:\(?(?:\w+ completed with )?no output\)?\s*)?$/i;
/** How a runner echoes the script that it starts. */
const BANNER = /^[>$] \S.*/gm;
/** Any runner's complaint, or a client's note that it did not keep the output's end. */
const MAY_HAVE_FAILED =
  /\berror\b|\bERR_|ELIFECYCLE|\*\*\* |not found|No projects matched|\btruncated\b|persisted-output/i;

/** The exit status that the line itself printed for a check. */
function echoedVerdict({ statusAfter }: Check, output: string): Verdict {
  if (statusAfter === undefined) return 'unknown';
  const [only, second] = output.matchAll(new RegExp(`^${escapeRegExp(statusAfter)}(\\d{1,3})(?:\\s|$)`, 'gm'));
  // From 124 on, a status is the shell's own: out of time, not found, or killed.
  if (!only || second || Number(only[1]) >= 124) return 'unknown';
  return only[1] === '0' ? 'passed' : 'failed';
}

/** What stands between the headings that the line prints around a check. Null unless each was printed once. */
function sectionOf({ printsAfter, printsBefore }: Check, output: string): string | null {
  if (printsAfter === undefined || printsBefore === undefined) return null;
  const lines = output.split('\n').map((line) => line.trimEnd());
  const only = (heading: string): number => {
    const at = lines.indexOf(heading);
    return at >= 0 && at === lines.lastIndexOf(heading) ? at : Number.NaN;
  };
  const start = printsAfter ? only(printsAfter) + 1 : 0;
  const end = printsBefore ? only(printsBefore) : lines.length;
  return start <= end ? lines.slice(start, end).join('\n') : null;
}

/** What a call's output says of one of its checks. */
export function printedVerdict(check: Check, counts: TestCounts | null, call: ShellCall): Verdict {
  if (call.output === null || check.kind === 'ci') return 'unknown';
  const echoed = echoedVerdict(check, call.output);
  // Errors that are not piped may be recorded apart from the rest, and so outside their section.
  const section = check.text.includes('2>&1') ? sectionOf(check, call.output) : null;
  const output = section ?? call.output;
  const isOwnAction = call.actions.includes(check);
  const others = section === null ? call.actions.filter((action) => action !== check && mayRunTests(action)) : [];
  // Two runs of one tool print the same marks, so those say nothing of either.
  const hasTwin =
    isOwnAction &&
    others.some(
      (other) => isCheck(other) && other.kind === check.kind && (other.suite === check.suite || check.isScript),
    );
  const marked = markedVerdict(check, output, { hasTwin, isAlone: others.length <= Number(!isOwnAction) });
  if (counts?.failed || echoed === 'failed' || marked === 'failed') return 'failed';
  if (counts) return counts.passed ? 'passed' : 'unknown';
  const hasEnded = call.status === 'ok' || (section !== null && !!check.printsBefore);
  const isSilent = check.passesSilently && hasEnded && NO_OUTPUT.test(output.replace(BANNER, ''));
  const isUnreported =
    check.reportsFailure && hasEnded && !NO_OUTPUT.test(output) && !MAY_HAVE_FAILED.test(output.replace(BANNER, ''));
  const isDoubtful = check.kind === 'test' && DOUBTFUL.test(output);
  return (echoed === 'passed' || isSilent || isUnreported) && !isDoubtful ? 'passed' : marked;
}
