import { basename, join } from 'node:path';
import { ENTRY_NAME, findArchived } from '@vibe-replay/archive';
import { type Found, joinFinds, type Root, type SearchContext, SOURCES } from '@vibe-replay/discovery';
import { entriesOf, type Host, isFolder, ownFiles, readSideJson, statOf } from '@vibe-replay/platform';
import { checkpointedRepository, sweepCheckpoints } from './checkpoints/locate.ts';

export interface FoundInRoot extends Found {
  label: string;
  kind: 'home' | 'archive' | 'replays' | 'sessions' | 'checkpoints' | 'missing';
}

/** A host for a copied home, without this machine's environment. The folder can also be a copy of one assistant's alone. */
function hostAt(home: string, { platform, now }: Host): Host {
  const has = (...names: string[]): boolean => !!statOf(join(home, ...names));
  const layout = has('Library', 'Application Support') ? 'darwin' : has('AppData') ? 'win32' : 'linux';
  const env = Object.assign({}, ...SOURCES.map((source) => source.envForCopy?.(home)));
  return { home, cwd: home, platform, layout, env, now };
}

const isArchive = (folder: string, depth = 3): boolean =>
  depth
    ? entriesOf(folder).some((path) => isArchive(path, depth - 1))
    : 'copies' in readSideJson(join(folder, ENTRY_NAME));

async function search({ path }: Root, context: SearchContext): Promise<Found & Pick<FoundInRoot, 'kind'>> {
  if (!isFolder(path))
    return {
      kind: 'missing',
      listings: [],
      places: [],
      skipped: [{ path, reason: 'the config file names it as a root, but it is not there', failed: true }],
    };
  const host = hostAt(path, context.host);
  const inHome: Found[] = [];
  for (const source of SOURCES) inHome.push(await source.find({ ...context, host }));
  const home = joinFinds([...inHome, findArchived(join(ownFiles(host).data, 'archive'), context)]);
  const places = home.places.filter(({ exists }) => exists);
  if (places.length) return { kind: 'home', ...home, places };
  if (isArchive(path)) return { kind: 'archive', ...findArchived(path, context) };
  const found = await (await import('./folder.ts')).findInFolder(path, context);
  return { kind: found.listings.every(({ bundled }) => bundled) ? 'replays' : 'sessions', ...found };
}

/** What a copied or mounted home, an archive or any other folder holds. Which it is, is told by its content. */
export async function findInRoot(root: Root, context: SearchContext): Promise<FoundInRoot> {
  const found = await search(root, context);
  const label = root.label ?? (basename(root.path) || root.path);
  // An archive knows which machine wrote each session.
  for (const listing of found.listings)
    Object.assign(listing, {
      host: found.kind === 'archive' ? (root.label ?? listing.host) : label,
      root: root.flag ?? undefined,
    });
  return { ...found, label };
}

/** What Entire has checkpointed in the repository around the working folder, as a root. Null anywhere else. */
export async function findInRepository(context: SearchContext): Promise<FoundInRoot | null> {
  sweepCheckpoints(context.host);
  const common = checkpointedRepository(context.host.cwd);
  const found = common && (await (await import('./checkpoints/find.ts')).findInCheckpoints(common, context));
  if (!found) return null;
  const label = 'Entire';
  for (const listing of found.listings) listing.host = label;
  return { kind: 'checkpoints', label, ...found };
}
