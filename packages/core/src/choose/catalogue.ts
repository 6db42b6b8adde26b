import { type Catalogue, failuresOf, findsOf, type Searched } from '@vibe-replay/catalogue';
import { isInside, plural } from '@vibe-replay/model';
import type { Host } from '@vibe-replay/platform';

export { failuresOf, type Searched };

export const homeAsTilde = (path: string, { home }: Host): string =>
  home.length > 1 && isInside(path, home) ? `~${path.slice(home.length)}` : path;

export const foundAny = (catalogue: Catalogue): boolean => findsOf(catalogue).some(({ listings }) => listings.length);

export const hasFailures = (searched: Searched): boolean => failuresOf(searched).length > 0;

/** Says where sessions were looked for in vain. */
export function whyEmpty(catalogue: Catalogue, host: Host): string {
  if (hasFailures(catalogue)) return 'No session could be read.';
  const [first, ...others] = [...catalogue.bySource, ...catalogue.roots].flatMap(({ places }) => places);
  const rest = others.length ? ` or ${plural(others.length, 'other place')}` : '';
  const where = first ? ` in ${homeAsTilde(first.path, host)}${rest}` : '';
  return `No sessions found${where}.\nRun "vibe-replay doctor" to see where it looked, and how to change that.`;
}
