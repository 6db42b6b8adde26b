import type { Listing } from '@vibe-replay/discovery';
import { compareSteps, grouped } from '@vibe-replay/model';
import type { Library } from '../library.ts';
import { type Commit, commitsAt } from './commit-log.ts';
import { type Blamed, blame, followed } from './lines/blame.ts';
import { moversIn } from './lines/movers.ts';
import type { SessionEdit } from './lines/session-edit.ts';
import { type Link, Linker } from './linker.ts';
import type { Repository } from './repository.ts';

/** Where a line came from. */
export interface Origin {
  session: Listing;
  /** A sub-agent's step has a path: `12.3`. */
  step: string;
  /** `plan`: it stood in a plan or brief. `commit`: the session only committed it. */
  evidence: 'edit' | 'shell' | 'plan' | 'commit';
}

interface TracedLine {
  /** The hash of the range's commit that wrote it or, for an older line, that moved or indented it. Null if unknown. */
  commit: string | null;
  origin: Origin | null;
}

/** One session's part in a commit. */
export interface Contribution {
  session: Listing;
  /** Those that wrote its lines or made the commit. Empty where a note or a person only named the session. */
  steps: string[];
}

export interface TraceRequest {
  /** A whole hash. Paths and line numbers are as in this commit. */
  head: string;
  /** Nothing up to this commit is in the range. */
  base: string | null;
  /** The whole hashes of the range's commits. */
  commits: string[];
  /** By each file's path from the repository's root, the lines that are wanted, counted from 1. */
  files: Map<string, number[]>;
}

export interface Trace {
  /** Every wanted line, by path and number. */
  files: Map<string, Map<number, TracedLine>>;
  /** For every commit of the request, the sessions behind it, strongest evidence first. Never a guess. */
  commits: Map<string, Contribution[]>;
  /** Whether a partial clone lacks some of what tracing needs. */
  lacksContents: boolean;
}

/** A wanted line, and what is known of it so far. */
interface Wanted {
  path: string;
  number: number;
  blamed: Blamed | null;
  commit?: Commit;
  edit?: SessionEdit;
}

function tracedLine({ makers }: Linker, { commit, edit }: Wanted): TracedLine {
  if (!commit) return { commit: null, origin: null };
  if (edit) return { commit: commit.hash, origin: { session: edit.listing, step: edit.step, evidence: edit.kind } };
  const [made] = commit.isCutOff ? [] : makers.of(commit);
  return { commit: commit.hash, origin: made ? { session: made.listing, step: made.step, evidence: 'commit' } : null };
}

/** `traced` are the edits behind the commit's wanted lines. */
function contributionsTo(linker: Linker, commit: Commit, links: Link[], traced: SessionEdit[]): Contribution[] {
  const { authorship, makers } = linker;
  const matches = commit.isCutOff
    ? []
    : [...authorship.matches(commit, 'added'), ...authorship.matches(commit, 'removed')];
  const parts = grouped(
    [...matches.map(({ edit }) => edit), ...traced, ...makers.of(commit)],
    ({ listing }) => listing,
  );
  const linked = links.flatMap(({ listing, evidence }) => (evidence !== 'guess' && listing) || []);
  return [...new Set([...linked, ...traced.map(({ listing }) => listing)])].map((session) => ({
    session,
    steps: [...new Set(parts.get(session)?.map(({ step }) => step))].sort(compareSteps),
  }));
}

/** The task that wrote an older line is not the range's to share, so such a line leads to what moved or indented it. */
function traceOlder(
  lines: Wanted[],
  { authorship }: Linker,
  repository: Repository,
  revisions: string,
  range: Commit[],
): void {
  const commits = new Map(range.map((commit) => [commit.hash, commit]));
  const indented = lines.filter(({ blamed }) => blamed && !commits.has(blamed.hash));
  for (const [path, own] of grouped(indented, (line) => line.path)) {
    const numbers = own.map(({ number }) => number);
    const blamed = blame(repository, revisions, path, numbers, { spacingCounts: true });
    for (const [index, line] of own.entries()) line.blamed = blamed?.[index] ?? null;
  }
  for (const own of grouped(lines, ({ blamed }) => `${blamed?.hash} ${blamed?.path}`).values()) {
    const { hash = '', path = '' } = own[0]?.blamed ?? {};
    const commit = commits.get(hash);
    if (!commit) continue;
    const moverOf = moversIn(authorship, commit, path);
    for (const line of own) Object.assign(line, { commit, edit: moverOf(line.blamed?.number ?? 0) });
  }
}

/** The commits and sessions behind some lines that a range adds, and the sessions behind its commits. */
export async function traceLines(library: Library, repository: Repository, request: TraceRequest): Promise<Trace> {
  const linker = await Linker.open(library, repository);
  const commits = commitsAt(repository, request.commits);
  const links = grouped(linker.linksOfAll(commits), ({ commit }) => commit);
  const revisions = request.base ? `${request.base}..${request.head}` : request.head;
  const lines = [...request.files].flatMap(([path, numbers]) => {
    const blamed = blame(repository, revisions, path, numbers);
    return numbers.map((number, index): Wanted => ({ path, number, blamed: blamed?.[index] ?? null }));
  });

  const hashes = new Set(request.commits);
  const recent = lines.filter(({ blamed }) => hashes.has(blamed?.hash ?? ''));
  const places = followed(
    repository,
    linker.authorship,
    recent.map(({ blamed }) => blamed),
    commits,
  );
  for (const [index, line] of recent.entries()) {
    const place = places[index];
    if (!place || !hashes.has(place.commit.hash ?? '')) continue;
    line.commit = place.commit;
    line.edit = linker.authorship.writerOf(place.commit, place.path, place.number);
  }
  traceOlder(
    lines.filter(({ commit }) => !commit),
    linker,
    repository,
    revisions,
    commits,
  );

  const files: Trace['files'] = new Map([...request.files.keys()].map((path) => [path, new Map()]));
  for (const line of lines) files.get(line.path)?.set(line.number, tracedLine(linker, line));
  const byCommit = grouped(lines, ({ commit }) => commit);
  const behind = (commit: Commit): Contribution[] => {
    const traced = new Set(byCommit.get(commit)?.flatMap(({ edit }) => edit ?? []));
    return contributionsTo(linker, commit, links.get(commit) ?? [], [...traced]);
  };
  return {
    files,
    commits: new Map(commits.map((commit) => [commit.hash ?? '', behind(commit)])),
    lacksContents: commits.some(({ lacksContents }) => lacksContents),
  };
}
