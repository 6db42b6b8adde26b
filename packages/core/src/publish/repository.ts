import type { Filters, Listing } from '@vibe-replay/discovery';
import { Library } from '@vibe-replay/history';
import { Repository } from '@vibe-replay/history/links';
import { oneLine, UserError } from '@vibe-replay/model';
import { type Chooser, searchOwn } from '../choose/chooser.ts';

/** Gives a test of whether a session belongs to the repository that holds the working directory. */
async function repositoryTester({ host, progress }: Chooser): Promise<(listing: Listing) => boolean> {
  const { root } = Repository.at(host, host.cwd);
  const projects = await (await Library.open(host, { progress })).projects(root);
  const own = projects.at(root);
  return (listing) => !!own && projects.of(listing) === own;
}

/** What "latest" or no SESSION means for publishing: one of the user's own sessions in this repository. */
export async function chooseInRepository(
  chooser: Chooser,
  wanted: 'latest' | undefined,
  { limit, ...filters }: Filters,
): Promise<Listing[]> {
  const catalogue = await searchOwn(chooser, filters);
  const isOwn = await repositoryTester(chooser);
  const newest = limit === 0 ? undefined : catalogue.listings.find(isOwn);
  if (!newest) {
    throw new UserError(
      'No session of this repository was found, and nothing was pushed.\nTo publish another project\'s, give its id: "vibe-replay list" shows them.',
    );
  }
  if (wanted) return [newest];
  if (chooser.pick) return [await chooser.pick(catalogue.listings.filter(isOwn).slice(0, limit))];
  chooser.onNotice?.(`Using the newest session of this repository: "${oneLine(newest.title, 60)}" (${newest.id})`);
  return [newest];
}
