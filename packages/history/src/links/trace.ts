import type { Listing } from '@vibe-replay/discovery';
import { grouped } from '@vibe-replay/model';
import type { Library } from '../library.ts';
import { commitsAt, unquoted } from './commit-log.ts';
import { Linker } from './linker.ts';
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
  /** The whole hash of the commit that added it. Null if this clone cannot tell. */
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

/** The commits and sessions behind some lines, and the sessions behind a range's commits. */
export async function traceLines(library: Library, repository: Repository, request: TraceRequest): Promise<Trace> {
  const linker = await Linker.open(library, repository);
  const trace: Trace = { files: new Map(), commits: new Map() };
  const origins = new Map<string, Origin>();
  for (const commit of commitsAt(repository, request.commits)) {
    const matches = linker.authorship.matches(commit, 'added');
    const links = linker.linksOf(commit).filter(({ evidence }) => evidence !== 'guess');
    const bySession = grouped(matches, ({ edit }) => edit.listing);
    const parts = links.flatMap(({ listing: session, step }) => {
      if (!session) return [];
      const own = bySession.get(session) ?? [];
      for (const { file, line, edit } of own)
        origins.set(`${commit.hash} ${line.number} ${file.path}`, { session, step: edit.step, evidence: 'edit' });
      return { session, steps: [...new Set([...own.map(({ edit }) => edit.step), ...(step ? [step] : [])])] };
    });
    trace.commits.set(commit.hash ?? '', parts);
  }
  for (const [path, numbers] of request.files) {
    const lines = new Map<number, TracedLine>(numbers.map((number) => [number, { commit: null, origin: null }]));
    const blame = repository.ask(['blame', '--line-porcelain', '-w', '-M', request.head, '--', path]) ?? '';
    for (const [, commit = '', then, now, name = ''] of blame.matchAll(
      /^([0-9a-f]{40,}) (\d+) (\d+)[\s\S]*?^filename (.*)/gm,
    ))
      if (lines.has(Number(now)))
        lines.set(Number(now), { commit, origin: origins.get(`${commit} ${then} ${unquoted(name)}`) ?? null });
    trace.files.set(path, lines);
  }
  return trace;
}
