import { basename, dirname, join, resolve } from 'node:path';
import { list, string, UserError } from '@vibe-replay/model';
import { entriesOf, expandHome, type Host, ownFiles, readSideJson, statOf } from '@vibe-replay/platform';
import { findArchived } from '../../archive/src/read/find.ts';
import { ENTRY_NAME } from '../../archive/src/locate.ts';
import { type Found, joinFinds, type SearchContext, type Source } from '../../discovery/src/kit/source.ts';
import { findReplays } from './replays.ts';

/** A folder of another machine or person. */
export interface Root {
  /** Null where it was given none. */
  label: string | null;
  path: string;
  /** How to name it again in a command. Null for one in the config file, which every command has. */
  flag: string | null;
}

export interface FoundInRoot extends Found {
  label: string;
  kind: 'home' | 'archive' | 'replays' | 'missing';
}

function parseRoot(text: string, base: string, host: Host): Omit<Root, 'flag'> {
  // A folder's own name can hold an equals sign.
  const [, label = null, folder = text] = (!statOf(resolve(base, text)) && /^([^=\\/]+)=(.*)$/.exec(text)) || [];
  return {
    label,
    path: resolve(base, expandHome(folder, host)),
  };
}

/** The config is read unchecked, since every listing needs this and the checker is slow to load. */
export function rootsOf(host: Host): Root[] {
  const { config } = ownFiles(host);
  const given = (host.roots ?? []).map((text) => {
    const { label, path } = parseRoot(text, host.cwd, host);
    if (!statOf(path)?.isDirectory() || /(?:^|=)$/.test(text))
      throw new UserError(`There is no folder ${path}. Give --root a home, an archive or a folder of replays.`);
    return { label, path, flag: label ? `${label}=${path}` : path };
  });
  const configured = list(readSideJson(config).roots).flatMap((text) => string(text) ?? []);
  return [...given, ...configured.map((text) => ({ ...parseRoot(text, dirname(config), host), flag: null }))];
}

/** None of this machine's variables apply there. The folder can also be a copy of Claude Code's alone. */
function hostAt(home: string, { platform, now }: Host): Host {
  const layout = statOf(join(home, 'Library', 'Application Support'))
    ? 'darwin'
    : statOf(join(home, 'AppData'))
      ? 'win32'
      : 'linux';
  const isClaudeFolder =
    !statOf(join(home, '.claude')) &&
    entriesOf(join(home, 'projects')).some((folder) =>
      entriesOf(folder).some((path) => /[0-9a-f-]{36}\.jsonl$/.test(path)),
    );
  return { home, cwd: home, platform, layout, env: isClaudeFolder ? { CLAUDE_CONFIG_DIR: home } : {}, now };
}

const isArchive = (folder: string, depth = 3): boolean =>
  depth
    ? entriesOf(folder).some((path) => isArchive(path, depth - 1))
    : 'copies' in readSideJson(join(folder, ENTRY_NAME));

async function search(
  { path }: Root,
  sources: Source[],
  context: SearchContext,
): Promise<Found & Pick<FoundInRoot, 'kind'>> {
  if (!statOf(path)?.isDirectory())
    return {
      kind: 'missing',
      listings: [],
      places: [],
      skipped: [{ path, reason: 'the config file names it as a root, but it is not there', failed: true }],
    };
  const host = hostAt(path, context.host);
  const inHome: Found[] = [];
  for (const source of sources) inHome.push(await source.find({ ...context, host }));
  const home = joinFinds([...inHome, findArchived(join(ownFiles(host).data, 'archive'), context)]);
  const places = home.places.filter(({ exists }) => exists);
  if (places.length) return { kind: 'home', ...home, places };
  return isArchive(path)
    ? { kind: 'archive', ...findArchived(path, context) }
    : { kind: 'replays', ...(await findReplays(path, context)) };
}

/** What a copied or mounted home, an archive or a folder of replays holds. Which it is, is told by its content. */
export async function findInRoot(root: Root, sources: Source[], context: SearchContext): Promise<FoundInRoot> {
  const found = await search(root, sources, context);
  const label = root.label ?? (basename(root.path) || root.path);
  // An archive knows which machine wrote each session.
  for (const listing of found.listings)
    Object.assign(listing, {
      host: found.kind === 'archive' ? (root.label ?? listing.host) : label,
      root: root.flag ?? undefined,
    });
  return { ...found, label };
}
