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

/** What `--jq .conclusion` prints. */
const BARE_CONCLUSION = /^(?:completed |\w+: )?(success|failure)\r?$/gm;

/** How CI stood when a command last reported it. */
export function stateOfCi(printed: string, command: string): Verdict | 'running' {
  const output = command.includes('.conclusion') ? printed.replace(BARE_CONCLUSION, 'conclusion: $1') : printed;
  const rows = [...new Map([...output.matchAll(CHECK_ROW)].map(([, name, state]) => [name, state])).values()];
  const heading = [...output.matchAll(RUN_HEADING)].at(-1)?.[1];
  if (rows.includes('fail') || heading === 'X' || FAILED.test(output)) return 'failed';
  if (rows.includes('pending') || heading === '*' || RUNNING.test(output)) return 'running';
  if (rows.includes('cancel') || CANCELLED.test(output)) return 'unknown';
  return rows.includes('pass') || heading || PASSED.test(output) ? 'passed' : 'unknown';
}

/** A row of `gh run list`: how it stands, and the title of its commit. */
const LIST_ROW = /^((?:completed|in_progress|queued)\t\w*)\t([^\t\n]*)\t/gm;
const LIST_STATE =
  /\b(?:completed|conclusion)\W{1,4}(success|failure|cancelled|timed_out)\b|\bin_progress\b|\bqueued\b/g;

/** How the newest commit stood in a list of runs. In a format of the caller's own, the runs must all agree. */
export function stateOfCiList(output: string): Verdict | 'running' {
  const rows = [...output.matchAll(LIST_ROW)];
  const newest = rows.flatMap(([, state, title]) => (title === rows[0]?.[2] ? state : [])).join('\n');
  const states = new Set([...(newest || output).matchAll(LIST_STATE)].map(([, ending]) => ending ?? 'running'));
  if (states.has('failure') && (newest || states.size === 1)) return 'failed';
  if (states.has('running') && (newest || states.size === 1)) return 'running';
  return states.has('success') && states.size === 1 ? 'passed' : 'unknown';
}
