import { resolve } from 'node:path';
import { cursor } from '@vibe-replay/discovery';
import type { Library } from '@vibe-replay/history';
import { type Answer, linkJson, parseTarget, why } from '@vibe-replay/history/links';
import { commandText, UsageError, UserError } from '@vibe-replay/model';
import { maskValue } from '@vibe-replay/privacy';
import { host } from '../../host.ts';
import { openLibrary } from '../../library.ts';
import { showReplay } from '../../terminal/browser.ts';
import { answerText } from '../../terminal/link-text.ts';
import { nothingFound } from '../../terminal/listing-text.ts';
import { print, printJson, say } from '../../terminal/terminal.ts';
import type { HistoryOptions } from '../options.ts';

export async function printAnswer(answer: Answer, library: Library, json: boolean | undefined): Promise<void> {
  const hashes = answer.commits.flatMap(({ hash }) => hash ?? []);
  const shares = await cursor.aiShares(host, hashes);
  if (!json) return print(answerText(answer, library, shares));
  const links = answer.links.map((link) => linkJson(link, shares));
  printJson(maskValue(links, library.rules));
}

export async function explain(
  text: string,
  options: HistoryOptions & { repo?: string; open?: boolean; output?: string },
): Promise<void> {
  if (!text) throw new UsageError('Give a commit, a range such as main..HEAD, a file, or FILE:LINE.');
  const target = parseTarget(host, text, resolve(options.repo ?? '.'));
  const { library, filters } = await openLibrary(options);
  if (!library.listings.length) say(nothingFound(library.catalogue));
  const answer = await why(library, target, await library.select({ ...filters, limit: undefined }));
  const links = answer.links.slice(0, filters.limit);
  const isCut = (commit: Answer['commits'][number]): boolean =>
    [answer.links, links].filter((some) => some.some((link) => link.commit === commit)).length === 1;
  await printAnswer({ commits: answer.commits.filter((commit) => !isCut(commit)), links }, library, options.json);
  const lacking = answer.commits.filter(({ lacksContents }) => lacksContents);
  if (lacking.length) {
    const wanted =
      target.kind === 'commits'
        ? ['show', ...lacking.flatMap(({ hash }) => hash?.slice(0, 12) ?? [])]
        : ['log', '-p', '--follow', '--', target.path];
    say('This partial clone lacks the contents of some changes, so sessions may be missing from the answer.');
    say(`To fetch them, run this once in the repository’s top folder: ${commandText(['git', ...wanted])}`);
  }
  if (!options.open) return;
  const best = links.find(({ listing }) => listing);
  if (!best?.listing) throw new UserError('There is no session to open.');
  const path = await (await import('../export/export.ts')).writeSessions([best.listing], 'html', {
    output: options.output,
  });
  if (path) await showReplay(path, best.step ?? undefined, true);
}
