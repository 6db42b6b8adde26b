import { UserError } from '@vibe-replay/model';
import { askGit, causeOf, type Host } from '@vibe-replay/platform';

/** Git is asked for about this much at a time, which bounds memory. */
const BATCH_BYTES = 100_000_000;

/** Git's answer, with one character for each byte. */
export function git(host: Host, common: string, args: string[], lines: string[] = []): string {
  const input = lines.map((line) => `${line}\n`).join('');
  const { status, error, stdout, stderr } = askGit(host, common, [`--git-dir=${common}`, ...args], {
    input,
    encoding: 'latin1',
  });
  if (status === 0) return stdout;
  throw new UserError(error ? `git cannot be run: ${causeOf(error)}` : `git says: ${stderr.trim().split('\n')[0]}`);
}

/** The objects of some commits. Only those that the clone has are ever asked for, so a partial clone fetches none. */
export class Objects {
  private readonly sizes = new Map<string, number>();
  private readonly trees = new Map<string, Buffer>();

  constructor(
    private readonly host: Host,
    private readonly common: string,
    commits: string[],
  ) {
    const listing = ['rev-list', '--objects', '--no-object-names', '--no-walk', '--missing=allow-any', '--stdin'];
    const present = git(host, common, listing, commits).split('\n').filter(Boolean);
    const structure: string[] = [];
    for (const line of git(host, common, ['cat-file', '--batch-check'], present).split('\n')) {
      const [hash = '', type, size] = line.split(' ');
      if (size) this.sizes.set(hash, Number(size));
      if (type === 'tree' || type === 'commit') structure.push(hash);
    }
    for (const [hash, content] of this.read(structure)) this.trees.set(hash, content);
  }

  /** Undefined for an object that the clone lacks. */
  sizeOf = (hash: string): number | undefined => this.sizes.get(hash);

  treeOf = (commit: string): string => /^tree (\w+)/.exec(this.trees.get(commit)?.toString('latin1') ?? '')?.[1] ?? '';

  /** A tree's hashes by name. Null if the clone lacks it. */
  entriesOf(tree: string): Map<string, string> | null {
    const content = this.trees.get(tree);
    if (!content) return null;
    const entries = new Map<string, string>();
    // Each entry is a mode, a space, a name, a NUL and the bytes of a hash.
    for (let start = 0, end = content.indexOf(0); end >= 0; end = content.indexOf(0, start)) {
      const name = content.toString('utf8', content.indexOf(' ', start) + 1, end);
      start = end + 1 + tree.length / 2;
      entries.set(name, content.toString('hex', end + 1, start));
    }
    return entries;
  }

  /** The contents of these objects, in their order. */
  *read(hashes: string[]): Generator<[hash: string, content: Buffer]> {
    for (let next = 0; next < hashes.length; ) {
      const first = next;
      for (let bytes = 0; next < hashes.length && bytes < BATCH_BYTES; next++)
        bytes += this.sizeOf(hashes[next] ?? '') ?? 0;
      const batch = hashes.slice(first, next);
      const output = git(this.host, this.common, ['cat-file', '--batch'], batch);
      let position = 0;
      for (const hash of batch) {
        const start = output.indexOf('\n', position) + 1;
        position = start + (this.sizeOf(hash) ?? 0) + 1;
        yield [hash, Buffer.from(output.slice(start, position - 1), 'latin1')];
      }
    }
  }
}
