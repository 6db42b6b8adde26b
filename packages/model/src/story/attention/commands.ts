import { shellCallOf } from '../../checks/shell-call.ts';
import type { RiskKind } from '../../session/actions.ts';
import { compareSteps } from '../../session/events.ts';
import type { FileChange, Session, SessionEvent } from '../../session/types.ts';
import { isInside, relativePath } from '../../text/paths.ts';
import { isPush } from '../commits.ts';
import { type Done, doneBy, FORCED } from './done.ts';
import { CHANGED_CLUSTER } from './mcp-calls.ts';
import type { AttentionKind, Finding } from './rows.ts';

/** Packages are in `dependencies.ts`. */
const WORDING: Partial<Record<RiskKind, [kind: AttentionKind, text: string, pluralText?: string]>> = {
  skipsCommitHooks: ['hooks-skipped', 'Committed with git hooks skipped'],
  skipsPushHooks: ['hooks-skipped', 'Pushed with git hooks skipped'],
  turnsHooksOff: ['hooks-skipped', 'Turned git hooks off'],
  forcesPush: ['force-push', 'Force-pushed'],
  resetsHard: ['destructive', 'Ran git reset --hard'],
  resetsElsewhere: ['destructive', 'Ran git reset --hard in'],
  discardsChanges: ['destructive', 'Discarded uncommitted changes with'],
  revertsFile: ['destructive', 'Discarded uncommitted changes to'],
  deletesUntracked: ['destructive', 'Deleted untracked files with git clean'],
  // `rm -rf` succeeds where there is nothing, so only the command is known.
  deletesFolder: ['destructive', 'Ran a recursive delete on'],
  deletesData: ['destructive', 'Deleted data:'],
  deletesRemoteBranch: ['destructive', 'Deleted the remote branch', 'Deleted the remote branches'],
  changesCluster: ['deploy', CHANGED_CLUSTER],
  changesCloud: ['deploy', 'Changed cloud resources with'],
  changesServer: ['deploy', 'Changed another machine with'],
  changesRepository: ['deploy', 'Made a change on the code host with'],
  changesBranchRules: ['deploy', 'Changed the rules that protect a branch'],
  merges: ['deploy', 'Merged a pull request'],
  mergesAsAdmin: ['deploy', "Merged a pull request with --admin, which overrides the branch's rules"],
  deploys: ['deploy', 'Deployed with'],
  runsDeployScript: ['deploy', 'Ran the deploy script', 'Ran the deploy scripts'],
  publishes: ['deploy', 'Published with'],
};

/** Files that tools rewrite in passing: lock files, JSON, snapshots, schema dumps and generated code. */
const TOOL_WRITTEN =
  /(?:[.-]lock(?:b|\.yaml)?|\.(?:sum|json|snap|d\.ts|(?:gen|generated|pb)\.\w+)|db\/(?:schema\.rb|structure\.sql))$/;

/** Taking back a tool's output, or the session's own edit, loses nothing that the replay does not hold. */
function isRoutineRevert({ name, step }: Done, { changes, project }: Session): boolean {
  const isOwn = ({ path, steps: [first = step] }: FileChange): boolean =>
    isInside(relativePath(path, project), name) && compareSteps(first, step) < 0;
  return TOOL_WRITTEN.test(name) || changes.some(isOwn);
}

function findingOf(done: Done, session: Session): Finding[] {
  const wording = WORDING[done.kind];
  if (!wording || (done.kind === 'revertsFile' && isRoutineRevert(done, session))) return [];
  const name = done.name || (done.kind === 'forcesPush' && FORCED.exec(done.output)?.[1]) || '';
  const [kind, text, pluralText = text] = wording;
  return [{ step: done.step, kind, text, pluralText, name }];
}

/** What only the remote's answer to a push tells. */
function pushFindings(event: SessionEvent): Finding[] {
  const output = (isPush(event) && shellCallOf(event)?.output) || '';
  const found = (pattern: RegExp, text: string, pluralText = text): Finding[] =>
    [...output.matchAll(pattern)].map(([, name = '']) => ({
      step: event.step,
      kind: 'deploy',
      text,
      pluralText,
      name,
    }));
  return [
    ...found(/^remote: Bypassed rule violations for refs\/\w+\/([^\s:]+)/gm, 'Pushed past the rules that protect'),
    // A fetch lists new tags in the same way, under "From".
    ...(/^From \S/m.test(output)
      ? []
      : found(/^ *\* \[new tag\] +\S+ -> (\S+)/gm, 'Pushed the tag', 'Pushed the tags')),
  ];
}

/** Hooks that were skipped, forced pushes, what was discarded, and what changed beyond the machine. */
export const commandFindings = (session: Session, live: SessionEvent[]): Finding[] =>
  live.flatMap((event) => [...doneBy(event).flatMap((done) => findingOf(done, session)), ...pushFindings(event)]);
