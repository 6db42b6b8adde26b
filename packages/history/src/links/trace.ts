import type { Listing } from '@vibe-replay/discovery';
import { compareSteps, grouped } from '@vibe-replay/model';
import type { Library } from '../library.ts';
import { type Commit, commitsAt } from './commit-log.ts';
import { blame, followed, type Place } from './lines/blame.ts';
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

export interface TracedLine {
  /** The hash of the commit that wrote it, which is before the range if that only moved it. Null if unknown. */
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
}

function originOf(linker: Linker, place: Place): Origin | null {
  const edit = linker.authorship.writerOf(place.commit, place.path, place.number);
  if (edit) return { session: edit.listing, step: edit.step, evidence: edit.kind };
  const [made] = place.commit.isCutOff ? [] : linker.makers.of(place.commit);
  return made ? { session: made.listing, step: made.step, evidence: 'commit' } : null;
}

function contributionsTo({ authorship, makers }: Linker, commit: Commit, links: Link[]): Contribution[] {
  const matches = commit.isCutOff
    ? []
    : [...authorship.matches(commit, 'added'), ...authorship.matches(commit, 'removed')];
  const parts = grouped([...matches.map(({ edit }) => edit), ...makers.of(commit)], ({ listing }) => listing);
  const linked = links.flatMap(({ listing, evidence }) => (evidence !== 'guess' && listing) || []);
  return linked.map((session) => ({
    session,
    steps: [...new Set(parts.get(session)?.map(({ step }) => step))].sort(compareSteps),
  }));
}

/** The commits and sessions behind some lines, and the sessions behind a range's commits. */
export async function traceLines(library: Library, repository: Repository, request: TraceRequest): Promise<Trace> {
  const linker = await Linker.open(library, repository);
  const commits = commitsAt(repository, request.commits);
  const links = grouped(linker.linksOfAll(commits), ({ commit }) => commit);
  const blamed = [...request.files].flatMap(
    ([path, numbers]) => blame(repository, request.head, path, numbers) ?? numbers.map(() => null),
  );
  const places = followed(repository, linker.authorship, blamed, commits).values();
  const next = (): TracedLine => {
    const place = places.next().value;
    return place ? { commit: place.commit.hash, origin: originOf(linker, place) } : { commit: null, origin: null };
  };
  return {
    files: new Map([...request.files].map(([path, numbers]) => [path, new Map(numbers.map((each) => [each, next()]))])),
    commits: new Map(
      commits.map((commit) => [commit.hash ?? '', contributionsTo(linker, commit, links.get(commit) ?? [])]),
    ),
  };
}
