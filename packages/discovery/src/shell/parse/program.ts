/** A word of a command line, after quotes are removed and known variables are filled in. */
export interface Word {
  value: string;
  /** False where part of it is known only at run time. That part stands in `value` as it was typed. */
  literal: boolean;
  /** It has an unquoted `*`, `?`, `[…]` or `{a,b}`, which is left as typed. */
  isPattern?: true;
}

export interface Redirect {
  target: Word;
  appends: boolean;
  stream: 'output' | 'errors' | 'both';
}

/** Where a program stands in its line. */
export interface Flow {
  /** It ran if the call succeeded. */
  surelyRan: boolean;
  /** It stands in a branch, a loop or after `||`. One that only follows `&&` is not conditional. */
  conditional: boolean;
  /** Its failure would be the call's, so no pipe or later command hides its exit status. */
  decides: boolean;
  /** Its output goes to another program or into a variable. */
  piped: boolean;
}

export interface Program extends Flow {
  /** Without folder or `.exe`. PowerShell's are in lower case. Empty for a line that only redirects. */
  name: string;
  /** The program's word, with its folder: `./bin/rails`. */
  path: Word;
  /** Git's own options, such as `-C`, are taken out, so its first argument is the subcommand. */
  args: Word[];
  /** As typed, with its wrappers. */
  text: string;
  /** What the line sets for it. Git's `-c name=value` settings are here too. */
  env: Record<string, string>;
  /** With forward slashes. Null where it is not known. */
  folder: string | null;
  /** The package in whose folder a package manager started it. */
  workspace?: string;
  /** Its standard input, where the line spells all of it out. */
  stdin: string | null;
  redirects: Redirect[];
  place: 'here' | 'container' | 'remote';
  /** The programs that started it, outermost first: `sudo`, `xargs`. */
  wrappers: string[];
  dialect: Dialect;
}

export type Dialect = 'bash' | 'powershell';

export interface Script {
  programs: Program[];
  /** The folder in which the shell is left. */
  folder: string | null;
  /** False if some of the line could not be read. */
  complete: boolean;
}

export const TOP_LEVEL: Flow = { surelyRan: true, conditional: false, decides: true, piped: false };

export const literal = (value: string): Word => ({ value, literal: true });

export const programName = (path: string): string =>
  path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1).replace(/\.(?:exe|cmd|bat)$/i, '');

const MAX_DEPTH = 40;
const MAX_STEPS = 20_000;

/** Bounds the work on one command line, scripts inside it included. */
export class Budget {
  private depth = 0;
  private steps = 0;

  spend<Result>(work: () => Result): Result {
    if (++this.depth > MAX_DEPTH || ++this.steps > MAX_STEPS) throw new RangeError('The command is too intricate.');
    const result = work();
    this.depth--;
    return result;
  }
}

/** In a masked session, a Windows home folder has become `~\`. */
export const isOnWindows = (path: string | null): boolean => /^(?:[A-Za-z]:|~\\)/.test(path ?? '');

/** Longer than paths in use, and short enough that `cd` after `cd` stays cheap. */
const MAX_PATH = 1024;

/** A path from a folder, with forward slashes. `~` stays. Null if it is too long, or relative to an unknown folder. */
export function resolvePath(folder: string | null, path: string): string | null {
  let given = path;
  if (isOnWindows(folder) || isOnWindows(path)) {
    // Git Bash spells C:\ as /c/.
    given = path.replaceAll('\\', '/').replace(/^\/([a-z])(?=\/|$)/i, (_, drive: string) => `${drive.toUpperCase()}:`);
  } else if (folder?.startsWith('~')) {
    // A masked folder that has been resolved no longer shows its system.
    given = path.replaceAll('\\', '/');
  }
  const isAbsolute = /^(?:[/~]|[A-Za-z]:)/.test(given);
  if (!isAbsolute && folder === null) return null;
  const start = isOnWindows(folder) ? folder?.replaceAll('\\', '/') : folder;
  const [root = '', ...names] = (isAbsolute ? given : `${start}/${given}`).split('/');
  const kept: string[] = [];
  for (const name of names) {
    if (name === '..' && kept.length && kept.at(-1) !== '..') kept.pop();
    else if (name && name !== '.') kept.push(name);
  }
  const resolved = [root, ...kept].join('/') || '/';
  return resolved.length > MAX_PATH ? null : resolved;
}

/** The folder that `cd` to this word leads to. */
export const enter = (folder: string | null, word: Word): string | null =>
  word.literal && !word.isPattern && word.value !== '-' ? resolvePath(folder, word.value) : null;
