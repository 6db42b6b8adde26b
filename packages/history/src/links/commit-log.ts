import { UserError } from '@vibe-replay/model';
import { essenceOf, without } from '../facts/line-key.ts';
import { hashOf } from '../hash.ts';
import type { Repository } from './repository.ts';

export interface Line {
  key: number;
  /** Its number in the file after the commit; for a removed line, before it. */
  number: number;
  /** Equal for lines that were added, or removed, next to each other. */
  hunk: number;
  text: string;
  length: number;
  /** Whether it is too particular to have been written twice by chance. */
  isTelling: boolean;
}

export interface ChangedFile {
  path: string;
  /** Differs from `path` after a rename. */
  oldPath: string;
  isNew: boolean;
  /** The lines that the diff shows, except blank ones. */
  after: Line[];
  before: Line[];
  /** Those of them that were not merely moved or spaced anew. */
  added: Line[];
  removed: Line[];
}

export const NO_LINES = { after: [], before: [], added: [], removed: [] };

export interface Commit {
  /** Null for what is not committed yet. */
  hash: string | null;
  parent: string | null;
  /** In a shallow clone, the oldest commit seems to add every file. */
  isCutOff?: boolean;
  /** In a partial clone, the lines that it changed in some of its files are unknown. */
  lacksContents?: boolean;
  author: string;
  /** Epoch milliseconds. Rebasing and amending keep the first, and renew the second. */
  authorTime: number;
  commitTime: number;
  subject: string;
  body: string;
  /** Its note in git-ai's `refs/notes/ai`. */
  note: string;
  files: ChangedFile[];
}

const GENERATED =
  /(?:^|\/)(?:package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|go\.sum|[^/]+\.lockb?|[^/]+\.min\.(?:js|css)|[^/]+\.map)$/;
const COMMON =
  /^(?:import|from[\w.]+import|using|use[\w:]+::|#include|package\w+$|require\b|"usestrict"|#!\/)|^(?:\W|else|end|try|catch|finally|return|break|continue|pass|null|nil|None|undefined|true|false|if|err(?:or)?|e|self|this|result|value|data|Ok|throw|exports?|module|default)*$/;
const SHORTEST_TELLING = 10;

export const isGenerated = ({ path }: { path: string }): boolean => GENERATED.test(path);

export function lineOf(text: string, number: number, hunk = 0): Line {
  const essence = essenceOf(text);
  const { length } = essence;
  // Only a short line can be a stock phrase, and that also bounds the pattern's work.
  return {
    key: hashOf(essence),
    number,
    hunk,
    text,
    length,
    isTelling:
      length >= SHORTEST_TELLING &&
      !COMMON.test(length > 24 ? `${essence.slice(0, 60).replace(/^\W+/, 'x')}x` : essence),
  };
}

const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

/** Git quotes an unusual name as C does, with bytes in octal, and ends one that holds a space with a tab. */
export function unquoted(name: string): string {
  const quoted = /^"(.*)"\t?$/s.exec(name)?.[1];
  if (quoted === undefined) return name.replace(/\t$/, '');
  const bytes = Buffer.from(quoted)
    .toString('latin1')
    .replace(/\\(?:([0-7]{3})|(.))/g, (_, octal: string | undefined, char: string) =>
      octal ? String.fromCharCode(Number.parseInt(octal, 8)) : (ESCAPES[char] ?? char),
    );
  return Buffer.from(bytes, 'latin1').toString();
}

export function parseDiff(diff: string): ChangedFile[] {
  return diff
    .split(/^diff --git /m)
    .slice(1)
    .map((section) => {
      const start = section.indexOf('\n@@ ');
      const header = start < 0 ? section : section.slice(0, start);
      const named = (label: string): string | undefined =>
        new RegExp(`^${label} (.*)`, 'm').exec(header)?.slice(1).map(unquoted)[0];
      const both = header.slice(0, header.indexOf('\n'));
      const path = named('rename to') ?? unquoted(both.slice((both.length + 1) / 2)).slice('b/'.length);
      const [after, before]: [Line[], Line[]] = [[], []];
      let [oldNumber, number, hunk] = [0, 0, 0];
      for (const line of start < 0 || isGenerated({ path }) ? [] : section.slice(start + 1).split('\n')) {
        const text = line.slice(1);
        if (line[0] === '@') {
          oldNumber = Number(/-(\d+)/.exec(line)?.[1]);
          number = Number(/\+(\d+)/.exec(line)?.[1]);
          hunk++;
        } else if (line[0] === '+') {
          if (/\S/.test(text)) after.push(lineOf(text, number, hunk));
          number++;
        } else if (line[0] === '-') {
          if (/\S/.test(text)) before.push(lineOf(text, oldNumber, hunk));
          oldNumber++;
        }
      }
      const keyOf = ({ key }: Line): number => key;
      return {
        path,
        oldPath: named('rename from') ?? path,
        isNew: header.includes('\nnew file mode'),
        after,
        before,
        added: without(after, before, keyOf),
        removed: without(before, after, keyOf),
      };
    });
}

/** Whatever the user's settings, a plain diff without context. */
export const DIFF = [
  '--patch',
  '--unified=0',
  '--inter-hunk-context=0',
  '--find-renames',
  '--no-color',
  '--no-ext-diff',
  '--no-textconv',
  '--src-prefix=a/',
  '--dst-prefix=b/',
  '--submodule=short',
];
/** No line of a text diff starts with a NUL. */
const FORMAT = '--format=%x00%x01%H%x00%P%x00%an <%ae>%x00%at%x00%ct%x00%s%x00%b%x00%N%x00';

const LOG = ['log', FORMAT, '--no-notes', '--notes=ai', '--root', '--diff-merges=first-parent'];
const RAW_CHANGE = /^:(\d+) (\d+) (\w+) (\w+) (\w)\d*\t([^\t\n]+)(?:\t(.+))?/gm;
const NO_FILE = /^(?:000000|160000)$/;

type Changes = Pick<Commit, 'files' | 'lacksContents'>;

/** From a commit's `--raw` list, its files, with the lines of those whose contents a partial clone has. */
function changesAtHand(repository: Repository, raw: string, hash: string): Changes {
  const listed = [...raw.matchAll(RAW_CHANGE)].map(
    ([, oldMode = '', mode = '', before = '', after = '', status, oldName = '', name = oldName]) => ({
      file: { path: unquoted(name), oldPath: unquoted(oldName), isNew: status === 'A', ...NO_LINES },
      isDeleted: status === 'D',
      isHere: (NO_FILE.test(oldMode) || repository.has(before)) && (NO_FILE.test(mode) || repository.has(after)),
    }),
  );
  // A file that seems new may be a missing one under another name.
  const mayBeRenamed = listed.some(({ isDeleted, isHere }) => isDeleted && !isHere);
  const unknown = listed.filter(({ file, isHere }) => !isHere || (file.isNew && mayBeRenamed)).map(({ file }) => file);
  const paths = listed.flatMap(({ file }) => (unknown.includes(file) ? [] : [file.path, file.oldPath]));
  const input = [hash, '--', ...paths].join('\n');
  const diff = paths.length ? repository.ask([...LOG, '--format=', ...DIFF, '--no-walk', '--stdin'], input) : '';
  if (diff === null) return { files: listed.map(({ file }) => file), lacksContents: true };
  return { files: [...parseDiff(diff), ...unknown], lacksContents: unknown.length > 0 };
}

/** The commits that these arguments of `git log` select, each with its changes against its first parent. */
export function commitsIn(repository: Repository, args: string[], input?: string): Commit[] {
  try {
    return parseLog(repository, repository.git([...LOG, ...DIFF, ...args], input), (diff) => ({
      files: parseDiff(diff),
    }));
  } catch (error) {
    if (!repository.isPartial()) throw error;
  }
  // Only exact renames can be found without the contents.
  const log = repository.ask([...LOG, '--raw', '--no-abbrev', '--no-color', '--find-renames=100%', ...args], input);
  if (log === null)
    throw new UserError(
      'This partial clone lacks even the names of the files in those commits, and vibe-replay fetches nothing.\n' +
        'Run "git log -p" on them once, which fetches what is missing.',
    );
  return parseLog(repository, log, (raw, hash) => changesAtHand(repository, raw, hash));
}

function parseLog(repository: Repository, log: string, changesOf: (diff: string, hash: string) => Changes): Commit[] {
  return `\n${log}`
    .split('\n\0\x01')
    .slice(1)
    .map((entry) => {
      const [
        hash = '',
        parents = '',
        author = '',
        authorTime,
        commitTime,
        subject = '',
        body = '',
        note = '',
        ...diff
      ] = entry.split('\0');
      return {
        hash,
        parent: parents.split(' ')[0] || null,
        isCutOff: !parents && /^tree \w+\nparent /.test(repository.git(['cat-file', 'commit', hash])),
        author,
        authorTime: Number(authorTime) * 1000,
        commitTime: Number(commitTime) * 1000,
        subject,
        body,
        note,
        ...changesOf(diff.join('\0'), hash),
      };
    });
}

export const commitsAt = (repository: Repository, hashes: string[]): Commit[] =>
  hashes.length ? commitsIn(repository, ['--no-walk=unsorted', '--stdin'], hashes.join('\n')) : [];
