import { plainText, relativePath } from '@vibe-replay/model';
import type { JSX } from 'preact';
import { useSession } from '../data/context.ts';

/** Relative to the session's project. */
export const Path = ({ path }: { path: string }): JSX.Element => (
  <PlainPath path={relativePath(path, useSession().entry.header.project)} />
);

/** A folder that is cut takes a letter and an ellipsis, so a shorter one than this stays whole. */
const SHORTEST_CUT_FOLDER = 3;

/** Where room runs out it loses its middle, never the file's name. */
export function PlainPath({ path }: { path: string }): JSX.Element {
  const shown = plainText(path);
  const lastSlash = shown.search(/[\\/][^\\/]+[\\/]?$/);
  const cut = lastSlash < SHORTEST_CUT_FOLDER ? 0 : lastSlash;
  return (
    <span class="path" title={shown}>
      {cut > 0 && <span class="folder">{shown.slice(0, cut)}</span>}
      <span class="name">{shown.slice(cut)}</span>
    </span>
  );
}
