import type { Verdict } from './marks.ts';

/** A row of `gh pr checks`. */
const CHECK_ROW = /^([^\t\n]+)\t(pass|fail|pending|cancel|skipping)\t/gm;
/** The heading of `gh run view`, which `gh run watch` prints again and again. */
const RUN_HEADING = /^([✓X*]) \S.* · \d+$/gm;
const FAILED = /completed with 'failure'|conclusion"?[:=] ?"?failure|^X \S.* \(ID |##\[error\]|Pipeline state: failed/m;
const PASSED =
  /completed with 'success'|conclusion"?[:=] ?"?success|All checks were successful|Pipeline state: success/;
const RUNNING = /status"?[:=] ?"?(?:in_progress|queued)|Pipeline state: (?:running|pending)/;
const CANCELLED = /conclusion"?[:=] ?"?cancelled/;

/** How CI stood when a command last reported it. */
export function stateOfCi(output: string): Verdict | 'running' {
  const rows = [...new Map([...output.matchAll(CHECK_ROW)].map(([, name, state]) => [name, state])).values()];
  const heading = [...output.matchAll(RUN_HEADING)].at(-1)?.[1];
  if (rows.includes('fail') || heading === 'X' || FAILED.test(output)) return 'failed';
  if (rows.includes('pending') || heading === '*' || RUNNING.test(output)) return 'running';
  if (rows.includes('cancel') || CANCELLED.test(output)) return 'unknown';
  return rows.includes('pass') || heading || PASSED.test(output) ? 'passed' : 'unknown';
}
