import { type Fields, fields, isInside, list, parseJson, records, string } from '@vibe-replay/model';
import type { Query } from '@vibe-replay/platform';
import { ancestorsOf, busiest, isAbsolute, local, type Place, placeOfUri } from '../../../kit/places.ts';
import { Proto } from '../../../kit/protobuf.ts';
import { ROOT } from '../agent/state.ts';
import { folderOf, pathOf } from '../tools/tools.ts';
import { bubblePrefix, IN_RANGE, rangeOf, VALUE } from './rows.ts';

/** `~` and base64, or else hex. */
function stateRoot(state: unknown): Proto {
  const text = string(state) ?? '';
  return new Proto(text.startsWith('~') ? Buffer.from(text.slice(1), 'base64') : Buffer.from(text, 'hex'));
}

export const foldersOfState = (state: unknown): Place[] =>
  stateRoot(state)
    .texts(ROOT.workspaces)
    .flatMap((uri) => placeOfUri(uri) ?? []);

/** Enough bubbles to meet some paths, so that listing a long chat costs no more than listing a short one. */
const SAMPLED_BUBBLES = 40;

/** What a chat's own content says about where it ran. */
export interface Evidence {
  /** The folder that Cursor itself called the workspace. */
  root?: string;
  /** Folders from which some relative path names a file that is also named in full. */
  roots: string[];
  paths: string[];
}

export function evidenceOf(query: Query, id: string, attached: unknown): Evidence {
  const paths = list(attached).flatMap((uri) => placeOfUri(uri)?.project ?? []);
  const relative: string[] = [];
  // A request's context opens with the tree of the workspace.
  const layouts = query(
    `SELECT substr(${VALUE}, instr(${VALUE}, 'directoryTreeRoot'), 2000) ${IN_RANGE} AND instr(${VALUE}, 'directoryTreeRoot') LIMIT 1`,
    ...rangeOf(`messageRequestContext:${id}:`),
  );
  const escaped = /^directoryTreeRoot\\":\{\\"absPath\\":(\\".*?\\")/.exec(string(layouts[0]?.[0]) ?? '')?.[1];
  const root = escaped && string(parseJson(string(parseJson(`"${escaped}"`))));
  if (root) return { root, roots: [], paths };

  const projection = `json_extract(${VALUE}, '$.toolFormerData.rawArgs', '$.toolFormerData.params', '$.attachedFileCodeChunksMetadataOnly')`;
  for (const [json] of query(
    `SELECT CASE WHEN json_valid(${VALUE}) THEN ${projection} END ${IN_RANGE} LIMIT ${SAMPLED_BUBBLES}`,
    ...rangeOf(bubblePrefix(id)),
  )) {
    const [raw, params, chunks] = list(parseJson(string(json)));
    const args: Fields[] = [fields(parseJson(string(raw))), fields(parseJson(string(params))), ...records(chunks)];
    for (const path of args.flatMap((each) => [pathOf(each), folderOf(each)]))
      if (path) (isAbsolute(path) ? paths : relative).push(path);
  }
  // One file, named both in full and from the workspace, gives the workspace.
  const slashed = (path: string): string => path.replaceAll('\\', '/');
  const roots = relative.flatMap((tail) =>
    paths.filter((path) => slashed(path).endsWith(`/${slashed(tail)}`)).map((path) => path.slice(0, -tail.length - 1)),
  );
  return { roots, paths };
}

/** For a chat that no index places: a stated root, else a known folder around its files, else what they share. */
export function placeByEvidence({ root, roots, paths }: Evidence, known: Place[]): Place | undefined {
  if (root) return known.find(({ project }) => project === root) ?? local(root);
  const outermost = roots.filter((each) => !/node_modules/.test(each)).sort((a, b) => a.length - b.length)[0];
  const own = paths.filter((path) => !/[\\/]\.cursor[\\/]/.test(path));
  const around = known.filter(({ project }) => own.some((path) => isInside(path, project)));
  const best = busiest(
    around.toSorted((a, b) => b.project.length - a.project.length),
    own,
  );
  const folders = own.map((path) => (/\.\w+$/.test(path) ? (ancestorsOf(path)[1] ?? path) : path));
  const shared = ancestorsOf(folders[0] ?? '/').find((folder) => folders.every((each) => isInside(each, folder)));
  const place = best ?? [outermost, shared].flatMap((folder) => (folder ? local(folder) : []))[0];
  return place && { ...place, guessed: true };
}
