import { plainText } from '@vibe-replay/model';

const anyOf = (phrases: string[]): RegExp => new RegExp(phrases.join('|'), 'i');

/** The program is not there, or does not take what it was given. Even an everyday tool can fail like this. */
const NO_PROGRAM = anyOf([
  'command not found|: not found$|is not recognized as|executable file not found|bad interpreter',
  String.raw`^(?:\S*sh|\(eval\)|env):.*no such file or directory|read-only variable`,
  'missing script|no rule to make target|command ".*" not found|could not determine executable',
]);
const MISUSE = anyOf([
  '(?:unknown|unrecogni[sz]ed|invalid|illegal|unexpected) (?:option|flag|switch|(?:sub)?command|json field)',
  '(?:unknown|unrecogni[sz]ed|unexpected) argument',
  'flag provided but not defined|no such (?:option|command)',
  // zsh takes an option, an address or `[id]` for a pattern. A pattern that was meant as one is a mere search.
  String.raw`^\S* ?no matches found: (?:-|[^*\s]*[[?][^*\s]*$)`,
]);

/** What is wrong with a machine, its tools or its accounts, whatever code is being written. */
const SETUP = anyOf([
  // A dependency. One that is named by a path is the work in hand.
  `no module named|(?:cannot find (?:module|package)|cannot load such file --) ['"]?[@a-z](?![:/])`,
  `could not find (?:gem |')|(?:is|are) not installed|executable doesn't exist|library not loaded|loading shared libraries`,
  'missing go.sum entry|externally-managed-environment|OUTDATED_LOCKFILE|ERESOLVE|NODE_MODULE_VERSION',
  // A version or a setting.
  'requires (?:go|node|python|ruby|java|php|rustc)\\b|your ruby version is|unsupported (?:engine|class file)|engine .* is incompatible',
  'invalid (?:source|target) release|JAVA_HOME .*(?:not|invalid)|(?:is|are) not trusted|running scripts is disabled|dubious ownership',
  'environment variable.* (?:not |missing|required|must )|missing .*(?:environment variable|api.key|credentials)',
  'migrations are pending|(?:database|role) "[^"]+" does not exist|please tell me who you are|gpg failed to sign',
  // The wrong folder.
  'could not read package.json|no package.json|go.mod file not found|could not locate gemfile|could not find `cargo.toml`',
  'no configuration file provided|no makefile found|ERR_PNPM_NO_(?:IMPORTER|PKG)|does not contain main module',
  // Rights and accounts.
  String.raw`permission denied|operation not permitted|\bE(?:ACCES|PERM|ROFS)\b|read-only file system|protected branch`,
  'could not resolve to a repository|repository not found',
  'authentication failed|not logged in|bad credentials|(?:invalid|incorrect) api.key|unable to locate credentials',
  String.raw`(?:token|credentials?) (?:has |is |have )?expired|\berror\b.{0,30}\b40[13]\b`,
  // The network and services.
  String.raw`\bE(?:NOTFOUND|CONNREFUSED|ADDRINUSE|AI_AGAIN)\b|could not resolve host|connection refused|address already in use`,
  'cannot connect to the docker daemon|could not connect to server|certificate verify failed|failure in name resolution',
]);

/** Source code, a diff, a stack frame, a warning or a test's own words, any of which may only speak of an error. */
const NO_ERROR = [
  /^(?:-(?!bash)|[+>#$*✓✔✗✕×●]|\/\/|\d+[\s:|)]|(?:at|from|throw|raise|return|if|echo|ok)\b)|[;,]$/,
  /warn(?:ing)?\b|\bassert|^expect/i,
  /^(?:PASS|FAIL)|\bPASSED\b/,
];
/** Git says this after whatever its signing program said. */
const NOT_SIGNED = /^fatal: failed to write commit object/;
/** What these are about differs every time. */
const SAME_MISTAKE = /no matches found|could not resolve to a repository/i;
const SAYS_ERROR = /error|fatal|exception|failed|cannot|could not|not found|no such/i;

/** A longer line is data. Lines are kept whole, as they may have to be masked again for other readers. */
const LONGEST_LINE = 500;
const READ_LENGTH = 20_000;
const MOST_ERRORS = 3;
/** A Ruby frame before a message, or the shell's name and line. */
const PLACE = /^\S+:\d+:in [`'][^']*': +|^(?:\S*\b(?:ba|z|da)?sh|\(eval\)):(?: line)? ?(?:\d+:)? +/;

function linesIn(output: string): string[] {
  return plainText(output.slice(-READ_LENGTH))
    .split('\n')
    .slice(output.length > READ_LENGTH ? 1 : 0)
    .map((line) => line.trim())
    .filter((line) => line && line.length <= LONGEST_LINE && !NO_ERROR.some((pattern) => pattern.test(line)));
}

export interface ErrorLine {
  text: string;
  /** Equal for the same error, whatever its paths and numbers. */
  key: string;
  /** `program`, `misuse` and `setup` are told by the words. `other` may be any error, such as one in the code. */
  cause: 'program' | 'misuse' | 'setup' | 'other';
  /** It opens as a program's or shell's own complaint does: `zsh:1: `, `sed: `, `error: `. */
  isComplaint: boolean;
  /** The option or pattern that was not taken. */
  word: string | null;
}

/** Absolute, relative, or ending in a file's name. `@scope/name` and `net/http` are names. */
const PATH =
  /(?<![\w@.:/\\-])(?:(?:[~.]{0,2}|[a-z]:|\w+:\/)[\\/][^\s'"`)]+|[\w.-]+[\\/][^\s'"`)]*\.\w+[:\d]*|[\w-]+\.\w+:\d+)/gi;
const NUMBER = /\b(?:v?\d[\w.:-]*|(?=[a-f-]*\d)[\da-f-]{7,})\b/gi;

function wordIn(text: string): string | null {
  const letter = /option -- '?(\w)\b/.exec(text)?.[1];
  return letter ? `-${letter}` : (/(?<=no matches found: )\S+|(?<=[\s'"`])--?\w[\w-]*/.exec(text)?.[0] ?? null);
}

function errorOf(line: string, cause: ErrorLine['cause']): ErrorLine {
  const text = line.replace(PLACE, '').replace(/: [{[]$/, '');
  const words = (SAME_MISTAKE.exec(text)?.[0] ?? text)
    .replace(/ \([\w:]+(?:Error|Exception)\)$/, '')
    // Which program is missing is the whole point.
    .replace(PATH, (path) => (cause === 'program' ? (path.split(/[\\/]/).at(-1) ?? '') : ''))
    .replace(NUMBER, '')
    .toLowerCase()
    .match(/[\p{L}\p{N}_]+/gu);
  // An error that may be the code's goes on to speak of that code. Shells say the same in different orders.
  const key = [...new Set(cause === 'other' ? words?.slice(0, 2) : words)].sort().join(' ');
  return { text, key, cause, isComplaint: /^\S+: /.test(line), word: cause === 'misuse' ? wordIn(text) : null };
}

const CAUSES = [
  ['program', NO_PROGRAM],
  ['misuse', MISUSE],
  ['setup', SETUP],
] as const;

/**
 * The first few lines that blame the set-up or, failing that, the first that tells of any error.
 * Which of several stopped the program shows only across sessions.
 */
export function errorsIn(output: string): ErrorLine[] {
  const lines = linesIn(output);
  const errors = new Map<string, ErrorLine>();
  for (const [index, line] of lines.entries()) {
    const cause = NOT_SIGNED.test(lines[index + 1] ?? '') ? 'setup' : CAUSES.find(([, words]) => words.test(line))?.[0];
    const error = cause && errorOf(line, cause);
    if (error && !errors.has(error.key)) errors.set(error.key, error);
    if (errors.size === MOST_ERRORS) break;
  }
  const other = !errors.size && lines.find((line) => SAYS_ERROR.test(line));
  return other ? [errorOf(other, 'other')] : [...errors.values()];
}
