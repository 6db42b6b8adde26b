import { checkRunsOf } from '../../checks/check-runs.ts';
import { actionsIn, type ShellCall, shellCallOf } from '../../checks/shell-call.ts';
import { isRisk, type RiskAction, type RiskKind, type ShellAction } from '../../session/actions.ts';
import type { SessionEvent } from '../../session/types.ts';
import { commitOf } from '../commits.ts';

type Risk = ShellAction & RiskAction;

/** A risk that took effect, and what its call printed. */
export type Done = Pick<RiskAction, 'kind' | 'name'> & { step: string; output: string };

/** How programs and shells say that something failed. */
const ERROR =
  /^[ │]*(?:\[?error\b|fatal\b|npm (?:error|ERR!)|ERR_|E: |✘|usage:|rm: |Remove-Item ?:|ssh: |\w+ aborted!)|An error occurred|command not found|is not recognized as|permission denied|\bcd: |Unable to connect|UPGRADE FAILED/im;
const PUSH_FAILED = /^ ?! \[(?:remote )?rejected\]|failed to push|^fatal: /m;
const PUSHED =
  /^ *(?:[0-9a-f]{7,}\.\.[0-9a-f]{7,}|\* \[new \w+\]) +\S+ -> (?!origin\/|upstream\/)|^Everything up-to-date/m;
/** A fetch prints this too, for a branch of the remote. */
export const FORCED = /^ *\+ [0-9a-f.]+ +\S+ +-> (?!origin\/|upstream\/)(\S+) +\(forced update\)/m;
const ADDED = /^(?:added \d+ package|Successfully installed|go: added|Packages: \+|Installed \d+ package)/m;

/** Lines that prove an effect, whatever the rest of the call did. */
const PROOFS: Partial<Record<RiskKind, RegExp>> = {
  deletesUntracked: /^Removing \S/m,
  changesCluster:
    /^[\w.-]+(?:\/\S+| "\S+") (?:created|configured|deleted|patched|scaled|restarted|image updated)(?! \(.*dry run)|^STATUS: deployed/m,
  changesCloud: /(?:Creation|Destruction|Modifications) complete after|(?:Apply|Destroy) complete!/,
  addsPackage: ADDED,
  installsPackage: ADDED,
};

/** Lines that show a program to have succeeded in doing nothing. */
const NO_EFFECT: Partial<Record<RiskKind, RegExp>> = {
  changesCloud: /Resources: 0 added, 0 changed, 0 destroyed|Resources: 0 destroyed|(?:Apply|Destroy) cancelled/,
  revertsFile: /^Updated 0 paths/m,
  discardsChanges: /^Updated 0 paths/m,
};

function tookEffect(risk: Risk, call: ShellCall, event: SessionEvent): boolean {
  const { kind } = risk;
  const output = call.output ?? '';
  if (kind === 'skipsCommitHooks') return !risk.conditional && commitOf(event) !== null;
  if (kind === 'forcesPush' && FORCED.test(output)) return true;
  // Force that was not needed overwrote nothing.
  if ((kind === 'forcesPush' && PUSHED.test(output)) || NO_EFFECT[kind]?.test(output)) return false;
  const isPush = kind === 'forcesPush' || kind === 'skipsPushHooks' || kind === 'deletesRemoteBranch';
  if (risk.conditional) return false;
  if (risk.sharesStatus && call.status === 'ok') return true;
  if (call.output === null) return false;
  // Beside an error, a proof speaks only for the first program that could have printed it.
  const first = call.actions.find((action) => action.kind === kind);
  if (PROOFS[kind]?.test(output) && (first === risk || !ERROR.test(output))) return true;
  // The user's own commands have no status, and end before the session goes on.
  if (call.status === 'ok' || event.type === 'command')
    return !ERROR.test(output) && !(isPush && PUSH_FAILED.test(output));
  // In `rm -r old && npm test`, tests that ran show that the removal succeeded.
  const firstCheck = call.actions.findIndex((action) => 'suite' in action);
  return !!risk.sharesStatus && firstCheck > call.actions.indexOf(risk) && checkRunsOf(event).some((run) => run.counts);
}

/** The risks of a call that took effect. One that was refused, failed or may not have run is left out. */
export function doneBy(event: SessionEvent): Done[] {
  const risks = actionsIn(event).filter(isRisk);
  const call = risks.length ? shellCallOf(event) : null;
  if (!call) return [];
  return risks
    .filter((risk) => tookEffect(risk, call, event))
    .map(({ kind, name }) => ({ kind, name, step: call.step, output: call.output ?? '' }));
}
