/** What a command line does. It is worked out once, on loading, and says nothing of how the command ended. */

export type CheckKind = 'test' | 'lint' | 'build' | 'ci';

export interface CheckAction {
  kind: CheckKind;
  /** The runner or script: `pytest`, `npm test:unit`. */
  suite: string;
  /** The program as it was typed. */
  text: string;
  /** From the project's, where it is inside that. */
  folder: string | null;
  /** The files or names to which the run is confined. */
  only: string | null;
  /** A script of the project's own, which may run any tool. */
  isScript?: true;
  /** It prints only faults, and the line hides none. */
  passesSilently?: true;
  /** Its runner ends with a line of its own if it fails, and the line does not hide that. */
  reportsFailure?: true;
  /** The headings that the line prints around its output. An empty one is the start, or the end, of the call's. */
  printsAfter?: string;
  printsBefore?: string;
  /** The words after which the line prints its exit status, as in `; echo "exit: $?"`. */
  statusAfter?: string;
}

export const RISK_KINDS = [
  'skipsCommitHooks',
  'skipsPushHooks',
  'turnsHooksOff',
  'forcesPush',
  'resetsHard',
  'resetsElsewhere',
  'discardsChanges',
  'revertsFile',
  'deletesUntracked',
  'deletesFolder',
  'deletesData',
  'deletesRemoteBranch',
  'changesCluster',
  'changesCloud',
  'changesServer',
  'changesRepository',
  'changesBranchRules',
  'merges',
  'mergesAsAdmin',
  'deploys',
  'runsDeployScript',
  'publishes',
  'addsPackage',
  'installsPackage',
  'removesPackage',
] as const;

export type RiskKind = (typeof RISK_KINDS)[number];

/** Something that a reviewer would want to know of. It follows its program's own action, and never `decides`. */
export interface RiskAction {
  kind: RiskKind;
  /** The path, branch or package that it concerns, or else the tool: `helm upgrade`. It may be empty. */
  name: string;
  /** Its program succeeded if the call did. */
  sharesStatus?: true;
}

export type ActionDetail =
  | CheckAction
  | RiskAction
  | { kind: 'commit'; subject: string; folder: string | null; amends: boolean }
  /** A merge, cherry-pick or revert, which may make a commit. */
  | { kind: 'merge'; subject: string; folder: string | null }
  /** A `git reset` that takes commits off the branch, back to `HEAD~2`, a hash or a branch. */
  | { kind: 'uncommit'; target: string; folder: string | null }
  | { kind: 'pullRequest'; title: string }
  /** `git` is any other use of git or a code host. `print` shows stored text. `other` is an everyday tool. */
  | { kind: 'push' | 'git' | 'print' | 'other' }
  /** A program that is not known or, with no name, a part of the line that could not be read. */
  | { kind: 'unknown'; name: string; folder: string | null };

export type ShellAction = ActionDetail & {
  /** Its failure would be the call's. */
  decides?: true;
  /** It stands in a branch, and may not have run. */
  conditional?: true;
  /** Git ran outside the project's folder, in one that is not known, or to clone. */
  elsewhere?: true;
  /** What git prints of the repository: its remotes, an exchange with `origin`, or the log of what is checked out. */
  shows?: 'remotes' | 'origin' | 'log';
};

const RISKS = new Set<string>(RISK_KINDS);

export const isRisk = (action: ShellAction): action is ShellAction & RiskAction => RISKS.has(action.kind);
