import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { INDEX_NAME, indexPage, obstacleIn, REPLAY_NAME, readIndex, type SiteEntry } from '@vibe-replay/export/site';
import { plural, UserError } from '@vibe-replay/model';
import type { Host } from '@vibe-replay/platform';
import type { Site } from '../site/page.ts';
import { isGitLab } from './address.ts';
import type { Destination } from './destination.ts';
import { git } from './git.ts';

/** The remote branch at one commit, known to have room for the replays. */
export interface Base {
  /** Null where the branch is new. */
  tip: string | null;
  entries: SiteEntry[];
  /** The object of each replay in the folder, by its name. */
  replays: Map<string, string>;
  cname: string | undefined;
}

export const pathIn = ({ folder }: Destination, file: string): string => [...folder, file].join('/');

function remoteTip({ host, source, url, branch }: Destination): string | null {
  const ref = `refs/heads/${branch}`;
  const refs = git(host, ['ls-remote', '--', source, ref], { failure: `Cannot reach ${url}.` }).split('\n');
  return refs.find((line) => line.endsWith(`\t${ref}`))?.split('\t')[0] ?? null;
}

/** Every path in a commit, folders included, with its mode and object. */
function treeOf(host: Host, commit: string): Map<string, { mode: string; id: string }> {
  const listing = git(host, ['ls-tree', '-r', '-t', '-z', '--full-tree', commit]);
  const rows = [...listing.matchAll(/(\d+) \w+ (\w+)\t([^\0]*)\0/g)];
  return new Map(rows.map(([, mode = '', id = '', path = '']) => [path, { mode, id }]));
}

/** Fetches the branch's objects, moving no ref, and checks that these files can go into it. */
export function fetchBase(destination: Destination, files: string[]): Base {
  const { host, source, url, branch, folder } = destination;
  const tip = remoteTip(destination);
  if (!tip) return { tip, entries: [], replays: new Map(), cname: undefined };
  const quietly = ['--no-tags', '--no-write-fetch-head', '--refmap=', '--no-recurse-submodules', '--no-auto-gc'];
  git(host, ['fetch', ...quietly, '--', source, `refs/heads/${branch}`], {
    failure: `Cannot fetch ${branch} from ${url}.`,
  });
  const tree = treeOf(host, tip);
  const read = (path: string): string | undefined => {
    const item = tree.get(path);
    return item && (item.mode.startsWith('100') ? git(host, ['cat-file', 'blob', item.id]) : '');
  };
  const otherPlace = 'Choose another folder with --dir.';
  for (const depth of folder.keys()) {
    const path = folder.slice(0, depth + 1).join('/');
    const mode = tree.get(path)?.mode;
    if (mode && mode !== '040000') throw new UserError(`${path} on ${branch} is not a folder. ${otherPlace}`);
  }
  for (const path of files.map((file) => pathIn(destination, file))) {
    const text = read(path);
    const obstacle = text !== undefined && obstacleIn(text);
    if (obstacle) throw new UserError(`${path} on ${branch} ${obstacle}, and is left as it is. ${otherPlace}`);
  }
  const indexPath = pathIn(destination, INDEX_NAME);
  const index = read(indexPath);
  const entries = index === undefined ? [] : readIndex(index, `${indexPath} on ${branch}`, otherPlace);
  const replays = new Map<string, string>();
  for (const [path, { mode, id }] of tree) {
    const file = path.slice(path.lastIndexOf('/') + 1);
    if (mode.startsWith('100') && REPLAY_NAME.test(file) && path === pathIn(destination, file)) replays.set(file, id);
  }
  return { tip, entries: entries.filter(({ file }) => replays.has(file)), replays, cname: read('CNAME') };
}

/** The site on a branch. A replay is copied below `scratch` when it is to be read. */
export function siteOn({ replays }: Base, { host }: Destination, scratch: string, write: Site['write']): Site {
  const fetched = join(scratch, 'fetched');
  mkdirSync(fetched, { recursive: true });
  const copyOf = (file: string): string | null => {
    const id = replays.get(file);
    if (!id) return null;
    writeFileSync(join(fetched, file), git(host, ['cat-file', 'blob', id]));
    return join(fetched, file);
  };
  return { files: [...replays.keys()], copyOf, write };
}

/** Commits the replays in `scratch` on top of the base, through an index of its own. Null if nothing would change. */
export function commitOn(base: Base, destination: Destination, added: SiteEntry[], scratch: string): string | null {
  const { host } = destination;
  const env = { GIT_INDEX_FILE: join(scratch, 'git-index') };
  // With these, git would involve the working tree or leave files in the repository.
  const settings = ['splitIndex', 'sparseCheckout', 'fsmonitor'].flatMap((name) => ['-c', `core.${name}=false`]);
  const onIndex = (args: string[], input?: string): string => git(host, [...settings, ...args], { env, input });
  const store = (input: string): string => git(host, ['hash-object', '-w', '--stdin'], { input });
  const entries = new Map([...base.entries, ...added].map((entry) => [entry.file, entry]));
  const blobs = added.map(({ file }) => [
    pathIn(destination, file),
    git(host, ['hash-object', '-w', '--no-filters', '--', join(scratch, file)]),
  ]);
  blobs.push([pathIn(destination, INDEX_NAME), store(indexPage(entries.values()))]);
  // Only on a new branch: on an existing one it would switch off someone's Jekyll site.
  if (!base.tip && !isGitLab(destination.url)) blobs.push(['.nojekyll', store('')]);
  onIndex(['read-tree', base.tip ?? '--empty']);
  onIndex(['update-index', '-z', '--index-info'], blobs.map(([path, id]) => `100644 ${id}\t${path}\0`).join(''));
  const tree = onIndex(['write-tree']);
  // Git skips a path that it thinks unsafe, without failing.
  if (!treeOf(host, tree).has(pathIn(destination, INDEX_NAME)))
    throw new UserError('Git refuses that --dir. Choose another.');
  if (base.tip && tree === git(host, ['rev-parse', `${base.tip}^{tree}`])) return null;
  // No title: the message is as public as the branch, even for an encrypted replay.
  const message = `Publish ${plural(added.length, 'replay')}`;
  // Unlike `git commit`, `commit-tree` does not read this setting.
  const isSigned = git(host, ['config', '--type=bool', '--default=false', 'commit.gpgSign']) === 'true';
  const options = [...(isSigned ? ['-S'] : []), ...(base.tip ? ['-p', base.tip] : [])];
  return git(host, ['commit-tree', ...options, '-m', message, tree]);
}
