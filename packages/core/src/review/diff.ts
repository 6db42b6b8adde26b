import { countLines, formatNumber, UserError } from '@vibe-replay/model';
import type { ReviewFile, ReviewHunk } from '@vibe-replay/model/review';
import { howToFetch, type Range } from './range.ts';

export type DiffFile = Omit<ReviewFile, 'lines'>;

const MAX_FILES = 10_000;
const MAX_LINES = 500_000;

/** `diff-tree` ignores most of the user's settings. These override the rest. */
const DIFF_TREE = [
  ...['diff.suppressBlankEmpty=false', 'core.attributesFile=/dev/null', 'core.bigFileThreshold=512m'].flatMap(
    (each) => ['-c', each],
  ),
  'diff-tree',
  '-r',
  '-z',
  '--raw',
  '--patch',
  '--unified=3',
  '--inter-hunk-context=0',
  '--find-renames',
  '-l2000',
  '--indent-heuristic',
  '--no-color',
  '--no-ext-diff',
  '--no-textconv',
  '--submodule=short',
  '--ignore-submodules=none',
];

/** An entry of `--raw -z`, in which no path is quoted. Only a rename has two. */
const RAW_ENTRY = /:(\d{6}) (\d{6}) \w+ \w+ (?:R\d*\0([^\0]+)|([A-Z])\d*)\0([^\0]+)\0/gy;

const GENERATED_PATH =
  /(?:^|\/)(?:package-lock\.json|npm-shrinkwrap\.json|packages\.lock\.json|pnpm-lock\.yaml|go(?:\.work)?\.sum|Package\.resolved|\.terraform\.lock\.hcl)$|\.(?:lockb?|lockfile|min\.js|min\.css|js\.map|css\.map|pb\.go|tsbuildinfo)$|(?:^|\/)node_modules\//;
const GENERATED_MARK = /^[ +]\W*(?:@generated\b|.*\bgenerated\b.*\bdo not (?:edit|modify))/im;
const MARKED_LINES = 5;

function hunksIn(section: string): ReviewHunk[] {
  return section
    .split('\n@@ -')
    .slice(1)
    .map((hunk) => {
      const [, oldStart, newStart] = /^(\d+)\S* \+(\d+)/.exec(hunk) ?? [];
      return { oldStart: Number(oldStart), newStart: Number(newStart), diff: hunk.slice(hunk.indexOf('\n') + 1) };
    });
}

const saysItIsGenerated = ([first]: ReviewHunk[]): boolean =>
  !!first &&
  first.newStart <= 1 &&
  first.diff.split('\n', MARKED_LINES).some((line) => GENERATED_MARK.test(line.slice(0, 300)));

/** The paths that `.gitattributes` marks as generated, or as not, as it does for a code host. */
function declaredGenerated({ repository }: Range, paths: string[]): Map<string, boolean> {
  const input = paths.map((path) => `${path}\0`).join('');
  const answer = repository.ask(['check-attr', '-z', '--stdin', 'linguist-generated'], input) ?? '';
  const stated = [...answer.matchAll(/([^\0]*)\0[^\0]*\0([^\0]*)\0/g)].filter(([, , value]) => value !== 'unspecified');
  return new Map(stated.map(([, path = '', value]) => [path, value === 'set' || value === 'true']));
}

function refuseOver(count: number, limit: number, things: string, { name }: Range): void {
  if (count <= limit) return;
  const sizes = `${formatNumber(count)} ${things}, which is over the limit of ${formatNumber(limit)}`;
  throw new UserError(`${name} changes ${sizes}. Give a shorter range.`, 'range-too-large');
}

function diffText(range: Range): string {
  const { repository, base, head, name } = range;
  const from = base ?? repository.git(['hash-object', '-t', 'tree', '--stdin']).trim();
  try {
    return repository.git([...DIFF_TREE, from, head, '--']);
  } catch (error) {
    if (!repository.isPartial()) throw error;
    throw new UserError(
      `This partial clone lacks the contents of ${name}, and vibe-replay fetches nothing.\n${howToFetch(range)}`,
    );
  }
}

/** Git's diff of a range, whole. A byte that is not UTF-8 becomes U+FFFD. */
export function diffOf(range: Range): DiffFile[] {
  const text = diffText(range);
  const entries = [...text.matchAll(RAW_ENTRY)];
  const end = entries.reduce((length, [entry]) => length + entry.length, 0);
  refuseOver(entries.length, MAX_FILES, 'files', range);
  // The patches follow a NUL, in the order of the entries. Every line of a file's content has a sign before it.
  const sections = `\n${text.slice(end + 1, -1)}`.split('\ndiff --git ').slice(1);
  const paths = entries.map((each) => each[5] ?? '');
  const declared = declaredGenerated(range, paths);
  let next = 0;
  const files = entries.map(([, oldMode = '', mode = '', oldPath, letter, path = '']): DiffFile => {
    // A file that became a link, or the reverse, is removed in one patch and added in the next.
    const own = letter === 'T' ? [sections[next++] ?? '', sections[next++] ?? ''] : [sections[next++] ?? ''];
    const hunks = own.flatMap(hunksIn);
    return {
      path,
      oldPath: oldPath ?? null,
      status: oldPath ? 'renamed' : letter === 'A' ? 'added' : letter === 'D' ? 'deleted' : 'modified',
      oldMode: letter === 'A' ? null : oldMode,
      mode: letter === 'D' ? null : mode,
      binary: !hunks.length && own.some((section) => section.includes('\nBinary files ')),
      generated: declared.get(path) ?? (GENERATED_PATH.test(path) || saysItIsGenerated(hunks)),
      ...countLines(hunks),
      hunks,
    };
  });
  const lines = files.reduce((sum, { added, removed }) => sum + added + removed, 0);
  refuseOver(lines, MAX_LINES, 'lines', range);
  return files;
}

/** The numbers, at the head, of the lines that a file's diff adds. */
export function addedLines({ hunks }: DiffFile): number[] {
  const numbers: number[] = [];
  for (const { newStart, diff } of hunks) {
    let number = newStart;
    for (const line of diff.split('\n')) {
      if (line[0] === '+') numbers.push(number);
      if (line[0] === '+' || line[0] === ' ') number++;
    }
  }
  return numbers;
}
