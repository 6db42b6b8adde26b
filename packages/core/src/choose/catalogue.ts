import type { Catalogue } from '@vibe-replay/catalogue';
import type { Found } from '@vibe-replay/discovery';
import { isInside, plural } from '@vibe-replay/model';
import type { Host } from '@vibe-replay/platform';

/** What a search met in each place, before any filter. */
export type Searched = Omit<Catalogue, 'listings'>;

export const homeAsTilde = (path: string, { home }: Host): string =>
  home.length > 1 && isInside(path, home) ? `~${path.slice(home.length)}` : path;

const findsOf = ({ bySource, archive, roots }: Searched): Found[] => [...bySource, archive, ...roots];

export const foundAny = (catalogue: Catalogue): boolean => findsOf(catalogue).some(({ listings }) => listings.length);

/** The files that could not be read, as against those that were passed over on purpose. */
export const failuresOf = (searched: Searched): Found['skipped'] =>
  findsOf(searched)
    .flatMap(({ skipped }) => skipped)
    .filter(({ failed }) => failed);

export const hasFailures = (searched: Searched): boolean => failuresOf(searched).length > 0;

/** Says where sessions were looked for in vain. */
export function whyEmpty(catalogue: Catalogue, host: Host): string {
  if (hasFailures(catalogue)) return 'No session could be read.';
  const [first, ...others] = [...catalogue.bySource, ...catalogue.roots].flatMap(({ places }) => places);
  const rest = others.length ? ` or ${plural(others.length, 'other place')}` : '';
  const where = first ? ` in ${homeAsTilde(first.path, host)}${rest}` : '';
  return `No sessions found${where}.\nRun "vibe-replay doctor" to see where it looked, and how to change that.`;
}
