import { applyFilters } from '@vibe-replay/discovery';
import {
  checkoutOf,
  type HistoryFilters,
  type Lesson,
  type Library,
  lessonJson,
  lessonsOf,
  openCommand,
} from '@vibe-replay/history';
import { extentOf, reachOf, WHAT_IS_A_LESSON } from '@vibe-replay/history/lesson-wording';
import { oneLine, plural } from '@vibe-replay/model';
import { host, withTilde } from '../../host.ts';
import { openLibrary } from '../../library.ts';
import { formatAge, nothingFound, shortIds } from '../../terminal/listing-text.ts';
import { out, print, printJson, say, wrapped } from '../../terminal/terminal.ts';
import type { HistoryOptions } from '../options.ts';

const LONGEST_QUOTE = 300;
const SHOWN_EXAMPLES = 3;
const LABEL_WIDTH = 8;

/** This repository or, outside any, this folder if it has sessions. Otherwise every project is meant. */
function projectHere({ listings }: Library): string | undefined {
  const repository = checkoutOf(host.cwd, host);
  return repository ?? (applyFilters(listings, { project: host.cwd }, host).length ? host.cwd : undefined);
}

function blockOf(lesson: Lesson, rank: number, ids: Map<unknown, string | undefined>, namesProject: boolean): string {
  const { kind, text, command, fix, project, lastSeenAt, examples } = lesson;
  const quote = (words: string): string => oneLine(words, LONGEST_QUOTE);
  const row = (label: string, value: string): string => `   ${out('dim', label.padEnd(LABEL_WIDTH))}${value}`;
  const extent = [...extentOf(lesson), lastSeenAt && `last ${formatAge(lastSeenAt, host.now())}`];
  const shown = examples.slice(0, SHOWN_EXAMPLES);
  const otherWords = new Set(shown.flatMap((each) => (kind === 'correction' && each.text !== text ? each.text : [])));
  return [
    wrapped(`${rank}. ${out('bold', kind === 'correction' ? `“${quote(text)}”` : quote(text))}`, process.stdout, '   '),
    ...[...otherWords].map((words) => row('Also', `“${quote(words)}”`)),
    command && row('Failed', quote(command)),
    fix && row('Worked', `${out('green', quote(fix))}  ${out('dim', `(${reachOf(lesson)})`)}`),
    row(kind === 'correction' ? 'Said in' : 'Seen in', extent.filter(Boolean).join(' · ')),
    namesProject && project && row('Project', quote(withTilde(project))),
    ...shown.map(({ listing, step }, index) => row(index ? '' : 'Open', openCommand(listing, step, ids.get(listing)))),
  ]
    .filter(Boolean)
    .join('\n');
}

async function whyNone(library: Library, filters: HistoryFilters): Promise<string> {
  if (!library.listings.length) return nothingFound(library.catalogue);
  const { length } = await library.select(filters);
  if (length) return `No lessons in ${plural(length, 'session')}. ${WHAT_IS_A_LESSON}`;
  return `No lessons: no session${filters.project ? ` of ${withTilde(filters.project)}` : ''} passes the filters.`;
}

export async function lessons(options: HistoryOptions & { format: 'table' | 'json' | 'markdown' }): Promise<void> {
  const { library, filters: given } = await openLibrary(options);
  const filters = { ...given, limit: undefined, project: given.project ?? projectHere(library) };
  const all = await lessonsOf(library, filters);
  const found = all.slice(0, given.limit);
  if (!all.length) say(wrapped(await whyNone(library, filters)));
  if (options.json || options.format === 'json') return printJson(found.map(lessonJson));
  if (!found.length) return;
  const isMixed = new Set(found.map(({ project }) => project)).size > 1;
  if (options.format === 'markdown') {
    if (isMixed) say('These are of several projects. Choose one with --project.');
    return print(await (await import('@vibe-replay/core/lessons')).lessonsMarkdown(found, host));
  }
  const short = shortIds(library.listings);
  const ids = new Map(library.listings.map((listing, index) => [listing, short[index]]));
  print(found.map((lesson, index) => blockOf(lesson, index + 1, ids, isMixed || !filters.project)).join('\n\n'));
  say('\nAdd --format markdown for lines to paste into AGENTS.md.', 'dim');
}
