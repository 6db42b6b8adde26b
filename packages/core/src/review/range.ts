import type { Repository } from '@vibe-replay/history/links';
import { formatNumber, UserError } from '@vibe-replay/model';
import type { ReviewCommit } from '@vibe-replay/model/review';

/** Some commits, and the two ends of their diff. */
export interface Range {
  repository: Repository;
  /** As a person would write it. */
  name: string;
  /** Null where the range starts with the repository. */
  base: string | null;
  head: string;
  /** Oldest first. */
  commits: Omit<ReviewCommit, 'sessionIds'>[];
}

const MAX_COMMITS = 2000;
const USUAL_DEFAULTS = ['main', 'master', 'trunk'];
const WHAT_TO_GIVE = 'Give a range, such as HEAD~3..HEAD, or one commit, such as HEAD.';

/** For a partial clone. The diff alone would fetch only the two ends, which is too little to trace a line. */
export const howToFetch = ({ base, head }: Range): string =>
  `Run "git log -m --stat ${base ? `${base.slice(0, 12)}..` : ''}${head.slice(0, 12)}" once, which fetches them.`;

const isShallow = (repository: Repository): boolean =>
  repository.git(['rev-parse', '--is-shallow-repository']).trim() === 'true';

function hashOf(repository: Repository, revision: string): string {
  try {
    return repository.mustHashOf(revision);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const advice = isShallow(repository) ? ' This is a shallow clone: "git fetch --unshallow" gets the rest.' : '';
    throw new UserError(error.message + advice, 'unknown-range');
  }
}

/** The commits of `head` that none of `others` has. */
function commitsOf(repository: Repository, name: string, head: string, others: string[]): Range['commits'] {
  const format = '--format=%x00%P%x00%an%x00%at%x00%s%x00%b%x00';
  const limit = `--max-count=${MAX_COMMITS + 1}`;
  const log = repository.git(['rev-list', '--topo-order', limit, format, head, '--not', ...others, '--']);
  const commits = [...log.matchAll(/commit (\w+)\n\0([^\0]*)\0([^\0]*)\0(\d*)\0([^\0]*)\0([^\0]*)\0/g)].map(
    ([, sha = '', parents = '', author = '', time, subject = '', body = '']) => ({
      sha,
      subject,
      body: body.trim(),
      author,
      time: new Date(Number(time) * 1000).toJSON() ?? new Date(0).toJSON(),
      isMerge: parents.includes(' '),
    }),
  );
  if (commits.length > MAX_COMMITS)
    throw new UserError(
      `${name} is over the limit of ${formatNumber(MAX_COMMITS)} commits. Give a shorter range.`,
      'range-too-large',
    );
  return commits.reverse();
}

const cutOff = (name: string): UserError =>
  new UserError(`This shallow clone lacks where ${name} starts. Run "git fetch --unshallow" first.`, 'unknown-range');

/** As in a pull request: what `head` adds since it left the others. */
function since(repository: Repository, name: string, head: string, others: string[], advice: string): Range {
  const commits = commitsOf(repository, name, head, others);
  if (!commits.length) throw new UserError(`${name} has no commits. ${advice}`, 'empty-range');
  const base = repository.ask(['merge-base', head, ...others])?.trim() ?? null;
  if (!base && isShallow(repository)) throw cutOff(name);
  return { repository, name, base, head, commits };
}

/** A merge stands for all that it brought to its first parent. */
function oneCommit(repository: Repository, head: string): Range {
  const name = head.slice(0, 7);
  // The commit's own text names its parent even where a shallow clone hides it.
  const base = /^tree \w+\nparent (\w+)/.exec(repository.git(['cat-file', 'commit', head]))?.[1] ?? null;
  if (base && !repository.hashOf(base)) throw cutOff(name);
  return { repository, name, base, head, commits: commitsOf(repository, name, head, base ? [base] : []) };
}

/** The default branch's name, and its local and remote copies. One of them may be behind the other. */
function defaultBranch(repository: Repository): { name: string; refs: string[] } | null {
  const refs = repository.lines(['for-each-ref', '--format=%(refname) %(symref)', 'refs/heads', 'refs/remotes']);
  const pairs = refs.map((line) => line.split(' '));
  const branchOf = (ref = ''): string => ref.replace(/^refs\/(?:heads|remotes\/[^/]+)\//, '');
  const stated = ['upstream', 'origin'].map(
    (remote) => pairs.find(([ref]) => ref === `refs/remotes/${remote}/HEAD`)?.[1],
  );
  const configured = repository.ask(['config', 'init.defaultBranch'])?.trim();
  for (const name of [...stated.map(branchOf), ...USUAL_DEFAULTS, configured]) {
    const copies = pairs.flatMap(([ref = '']) => (branchOf(ref) === name ? ref : []));
    if (name && copies.length) return { name, refs: copies };
  }
  return null;
}

function thisBranch(repository: Repository): Range {
  const head = repository.hashOf('HEAD');
  if (!head) throw new UserError(`${repository.root} has no commits yet.`, 'empty-range');
  const branch = repository.ask(['branch', '--show-current'])?.trim() || 'HEAD';
  const main = defaultBranch(repository);
  if (!main) throw new UserError(`No default branch was found to compare ${branch} with. ${WHAT_TO_GIVE}`, 'no-range');
  if (main.name === branch)
    throw new UserError(
      `You are on ${branch}, the default branch, so there is no branch to review.\n${WHAT_TO_GIVE}`,
      'no-range',
    );
  const advice = `Commit your work first. ${WHAT_TO_GIVE}`;
  return since(repository, `${main.name}..${branch}`, head, main.refs, advice);
}

/** `A..B`, `A...B`, a commit, or by default this branch since it left the default branch. */
export function rangeOf(repository: Repository, text?: string): Range {
  if (text === undefined) return thisBranch(repository);
  const [, from, dots, to] = /^(.*?)(\.\.\.?)(?![./])(.*)$/.exec(text) ?? [];
  if (!dots) return oneCommit(repository, hashOf(repository, text));
  const start = hashOf(repository, from || 'HEAD');
  const name = text.replace(/\b[0-9a-f]{40,64}\b/g, (hash) => hash.slice(0, 7));
  return since(repository, name, hashOf(repository, to || 'HEAD'), [start], 'Give the older end first.');
}
