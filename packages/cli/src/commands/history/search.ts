import { setFlagsFromString } from 'node:v8';
import type { Listing } from '@vibe-replay/discovery';
import {
  type Digest,
  type Excerpt,
  type Hit,
  missingFromAll,
  openCommand,
  resumeCommand,
  search,
  turnLines,
  whyNothing,
} from '@vibe-replay/history';
import { baseName, grouped, oneLine, UsageError } from '@vibe-replay/model';
import { host } from '../../host.ts';
import { openLibrary } from '../../library.ts';
import { cellsOf, formatAge, nothingFound, shortIds } from '../../terminal/listing-text.ts';
import { out, print, printJson, say, wrapped } from '../../terminal/terminal.ts';
import type { HistoryOptions } from '../options.ts';

/** On a screen, more of one session's hits would push the other sessions out of sight. */
const HITS_ON_SCREEN = 3;

const hanging = (text: string): string => wrapped(text, process.stdout, '    ');

const labelled = (label: string, line: string | null | undefined): string[] =>
  line ? [wrapped(`    ${out('dim', `${label}:`)} ${line}`, process.stdout, '      ')] : [];

function marked({ text, marks }: Excerpt): string {
  const pieces = marks.map(
    ([start, end], index) => text.slice(marks[index - 1]?.[1] ?? 0, start) + out('yellow', text.slice(start, end)),
  );
  return pieces.join('') + text.slice(marks.at(-1)?.[1] ?? 0);
}

function jsonOf(
  { listing, prompt, step, excerpt, kind, time, score, asked, concluded, missing }: Hit,
  digest: Digest | undefined,
): object {
  const { source, project } = listing ?? prompt;
  return {
    sessionId: listing ? listing.id : prompt.sessionId,
    step,
    excerpt: excerpt.text,
    asked,
    concluded,
    missing,
    kind,
    time,
    score: Number(score.toPrecision(4)),
    source,
    project,
    title: listing?.title ?? null,
    promptOnly: !listing,
    topics: digest?.topics ?? [],
    quality: digest?.quality ?? null,
    open: listing ? openCommand(listing, step) : null,
    resume: listing ? resumeCommand(listing) : null,
  };
}

/** A session's hits stand together, under its best one's place. */
function blockOf(hits: [Hit, ...Hit[]], id: string, digest: Digest | undefined, most: number): string {
  const [{ listing, prompt, excerpt, step }] = hits;
  if (!listing) {
    const facts = [
      prompt.project && baseName(prompt.project),
      prompt.assistant,
      formatAge(prompt.updatedAt, host.now()),
    ];
    return `${out('bold', 'Only in the prompt history')}  ${out('dim', oneLine(facts.filter(Boolean).join(' · '), 200))}\n  ${hanging(marked(excerpt))}`;
  }
  const [title = '', ...facts] = cellsOf(listing);
  if (digest) facts.push(digest.topics.join(', '), `quality ${digest.quality.score}`);
  const lines = turnLines(hits);
  const others = hits.slice(most).map((hit) => hit.step);
  return [
    hanging(`${out('bold', oneLine(title, 70))}  ${out('dim', oneLine(facts.join(' · '), 200))}`),
    ...hits
      .slice(0, most)
      .flatMap((hit, index) => [
        `  ${hanging(`${out('green', `step ${hit.step}`)} ${out('dim', hit.kind)}  ${marked(hit.excerpt)}`)}`,
        ...labelled('asked', lines[index]?.asked),
        ...labelled('concluded', lines[index]?.concluded),
      ]),
    ...(others.length
      ? [`  ${hanging(out('dim', `also:   step${others.length > 1 ? 's' : ''} ${others.join(', ')}`))}`]
      : []),
    out('dim', `  open:   ${openCommand(listing, step, id)}`),
    out('dim', `  resume: ${resumeCommand(listing)}`),
  ].join('\n');
}

export async function searchHistory(words: string[], options: HistoryOptions): Promise<void> {
  const query = words.join(' ');
  if (!query.trim()) throw new UsageError('QUERY is empty. Give some words to search for.');
  const stray = words.find((word) => /^--\w/.test(word));
  if (stray && !process.argv.includes('--'))
    say(
      `"${oneLine(stray, 80)}" is not a flag of search, so it is searched for. Put -- before a query that looks like one.`,
    );
  const { library, filters } = await openLibrary(options);
  await library.index(await library.select({ ...filters, limit: undefined }, true));
  // One query ends before optimised code for SQLite would be ready, and the process would wait for that on its way out.
  setFlagsFromString('--wasm-tier-up-filter=0');
  const hits = await search(library, query, filters);
  const digests = await library.facts('digest', [...new Set(hits.flatMap(({ listing }) => listing ?? []))]);
  if (!hits.length) {
    const nothing = `Nothing matches "${oneLine(query, 80)}". ${whyNothing(query) ?? ''}`.trim();
    say(library.listings.length ? nothing : nothingFound(library.catalogue));
  }
  const missing = missingFromAll(hits);
  if (missing.length) say(`No hit has: ${oneLine(missing.join(', '), 200)}.`);
  if (options.json) return printJson(hits.map((hit) => jsonOf(hit, hit.listing && digests.get(hit.listing))));
  const groups = grouped(hits, (hit) => hit.listing ?? hit);
  const ids = shortIds(library.listings);
  const most = process.stdout.isTTY && filters.limit === undefined ? HITS_ON_SCREEN : hits.length;
  const blocks = [...groups.values()].map((group) => {
    const listing = group[0].listing as Listing;
    return blockOf(group, ids[library.listings.indexOf(listing)] ?? '', digests.get(listing), most);
  });
  if (blocks.length) print(blocks.join('\n\n'));
}
