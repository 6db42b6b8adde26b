import { realpathSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { fields, formatBytes, UserError } from '@vibe-replay/model';
import { askGit, causeOf, type Host, statOf } from '@vibe-replay/platform';

const MAX_OUTPUT_BYTES = 300_000_000;
const SETTINGS = [
  'core.quotePath=false',
  'log.showSignature=false',
  'log.follow=false',
  'diff.relative=false',
  'diff.orderFile=/dev/null',
  'i18n.logOutputEncoding=UTF-8',
];

interface Outcome {
  ok: boolean;
  output: string;
  complaint: string;
}

function runGit(host: Host, folder: string, args: string[], input = ''): Outcome {
  const options = ['--literal-pathspecs', '--no-optional-locks', ...SETTINGS.flatMap((each) => ['-c', each])];
  const { status, error, stdout, stderr } = askGit(host, folder, [...options, ...args], {
    input,
    maxBuffer: MAX_OUTPUT_BYTES,
  });
  if (fields(error).code === 'ENOBUFS')
    throw new UserError(
      `Those changes are over the limit of ${formatBytes(MAX_OUTPUT_BYTES)}. Ask about fewer commits, or one file.`,
      'range-too-large',
    );
  if (error && status === null)
    throw new UserError(`Cannot run git: ${causeOf(error)}. Install it, or put it on PATH.`);
  return { ok: status === 0, output: stdout, complaint: (/^fatal: (.*)/m.exec(stderr)?.[1] ?? stderr).trim() };
}

/** The nearest folder at or above a path that exists, and the path with that folder's links resolved. */
export function realPlace(path: string): { folder: string; path: string } {
  let folder = path;
  while (!statOf(folder)?.isDirectory() && dirname(folder) !== folder) folder = dirname(folder);
  const real = realpathSync(folder);
  return { folder: real, path: real + path.slice(folder.length) };
}

export class NoRepository extends UserError {
  constructor(readonly folder: string) {
    super(`${folder} is not in a git repository. Run this inside one.`, 'no-repository');
  }
}

/** One checkout of a git repository. Git is only ever asked to read. */
export class Repository {
  private constructor(
    readonly host: Host,
    readonly root: string,
    /** The same for all worktrees of one repository. */
    readonly commonDir: string,
  ) {}

  private static open(host: Host, folder: string): Repository | string {
    const { ok, output, complaint } = runGit(host, folder, ['rev-parse', '--show-toplevel', '--git-common-dir']);
    const [root = '', commonDir = ''] = output.split('\n');
    return ok ? new Repository(host, resolve(root), realpathSync(resolve(folder, commonDir))) : complaint;
  }

  static find(host: Host, folder: string): Repository | null {
    const found = statOf(folder)?.isDirectory() ? Repository.open(host, folder) : '';
    return typeof found === 'string' ? null : found;
  }

  static at(host: Host, folder: string): Repository {
    const found = Repository.open(host, folder);
    if (typeof found !== 'string') return found;
    if (found.startsWith('not a git repository')) throw new NoRepository(folder);
    throw new UserError(`Git cannot use ${folder}: ${found}.`);
  }

  /** Null if git fails. */
  ask(args: string[], input?: string): string | null {
    const { ok, output } = runGit(this.host, this.root, args, input);
    return ok ? output : null;
  }

  git(args: string[], input?: string): string {
    const { ok, output, complaint } = runGit(this.host, this.root, args, input);
    if (!ok) throw new UserError(`Git says: ${complaint}`);
    return output;
  }

  /** Whether it was cloned with `--filter`, and so leaves some contents on the server. */
  isPartial = (): boolean =>
    this.ask(['config', '--get-regexp', '^(remote\\..*\\.promisor|extensions\\.partialclone)$']) !== null;

  private objects?: Set<string>;

  /** Asking git for an object that a partial clone lacks is an error, so those that are here are listed. */
  has(object: string): boolean {
    this.objects ??= new Set(
      this.lines(['cat-file', '--batch-all-objects', '--unordered', '--batch-check=%(objectname)']),
    );
    return this.objects.has(object);
  }

  lines = (args: string[]): string[] => this.git(args).split('\n').filter(Boolean);

  hashOf = (revision: string): string | null =>
    this.ask(['rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{commit}`])?.trim() ?? null;

  mustHashOf(revision: string, wanted = 'commit'): string {
    const hash = this.hashOf(revision);
    if (hash) return hash;
    if (/^[0-9a-f]{4,}$/i.test(revision) && this.lines(['rev-parse', `--disambiguate=${revision}`]).length > 1)
      throw new UserError(`"${revision}" is ambiguous: it starts several hashes. Give more of it.`);
    throw new UserError(`There is no ${wanted} "${revision}" in ${this.root}.`);
  }
}
