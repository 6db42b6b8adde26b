import { type Catalogue, findSessions } from '@vibe-replay/catalogue';
import { type Progress, projectFolder } from '@vibe-replay/discovery';
import type { Host } from '@vibe-replay/platform';

export type Wanted = NonNullable<Parameters<typeof findSessions>[1]>;

/** As `findSessions`, but a repository's folder also finds the sessions of its other clones and worktrees. */
export async function findWithProject(host: Host, wanted: Wanted, progress?: Progress): Promise<Catalogue> {
  const { project, limit, ...others } = wanted;
  const folder = projectFolder(project ?? '', host);
  if (!folder) return findSessions(host, wanted, progress);
  const catalogue = await findSessions(host, others, progress);
  // Only this needs the history's code, so a plain list starts without it.
  const { Library } = await import('@vibe-replay/history');
  const isWhole = !others.source && !others.idPrefix && !others.namedRootsOnly && !others.since && !others.until;
  const library = await Library.open(host, { progress, catalogue: isWhole ? catalogue : undefined });
  const isMeant = (await library.projects(folder)).matcher({ project });
  return { ...catalogue, listings: catalogue.listings.filter(isMeant).slice(0, limit) };
}
