import { fileMatcher } from '@vibe-replay/history';
import { commitsTarget, linkedCommits, ManualLinks, oldLinksPath, Repository, why } from '@vibe-replay/history/links';
import { plural } from '@vibe-replay/model';
import { host, withTilde } from '../../host.ts';
import { openLibrary } from '../../library.ts';
import { say } from '../../terminal/terminal.ts';
import { type LinkOptions, repositoryOf, sessionCalled } from './link.ts';
import { printAnswer } from './why.ts';

export async function importLinks(file = oldLinksPath(host)): Promise<void> {
  const count = await new ManualLinks(host).import(file);
  say(`Imported ${plural(count, 'new manual link')} from ${withTilde(file)}`, 'green');
}

export async function ofCommit(options: LinkOptions & { hash: string }): Promise<void> {
  const target = commitsTarget(repositoryOf(options), options.hash);
  const { library } = await openLibrary({});
  await printAnswer(await why(library, target), library, options.json);
}

export async function ofConversations(
  options: LinkOptions & { conversation?: string; workspace?: string; file?: string; limit: number },
): Promise<void> {
  const wanted = options.conversation === undefined ? undefined : await sessionCalled(options.conversation);
  const repository =
    (!options.workspace && Repository.find(host, wanted?.project ?? '')) || repositoryOf({ repo: options.workspace });
  const { library } = await openLibrary({});
  const listing = library.listings.find(({ id }) => id === wanted?.id);
  const isFile = options.file ? fileMatcher(options.file, host) : undefined;
  const links = await linkedCommits(library, repository, { listing, isFile, limit: options.limit });
  const commits = [...new Set(links.flatMap(({ commit }) => commit ?? []))];
  await printAnswer({ commits, links }, library, options.json);
}
