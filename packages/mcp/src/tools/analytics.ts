import { type Listing, ofCurrentProject } from '@vibe-replay/discovery';
import { type Digest, dayOf, usageReport } from '@vibe-replay/history';
import { relativePath, UsageError } from '@vibe-replay/model';
import * as z from 'zod';
import type { Call } from '../call.ts';
import { headerOf, sizeOf } from '../describe.ts';
import { gather } from '../gather.ts';
import { languageOf } from '../languages.ts';
import { count, cursor, defineTool, flag, projectPath, source } from '../tool.ts';

type Entry = [Listing, Digest];

const TOP = 15;
const DAYS_SHOWN = 31;
const MONTHS_SHOWN = 24;
const DETAILS_PER_PAGE = 50;
const SIZES: [name: string, mostSteps: number][] = [
  ['up to 10 steps', 10],
  ['11 to 100 steps', 100],
  ['101 to 1,000 steps', 1000],
  ['over 1,000 steps', Number.POSITIVE_INFINITY],
];

/** In how many conversations each name occurs, in the order of first occurrence. */
function tally(
  entries: Entry[],
  namesOf: (entry: Entry) => (string | null)[],
): { name: string; conversations: number }[] {
  const counts = new Map<string, number>();
  for (const entry of entries)
    for (const name of new Set(namesOf(entry))) if (name) counts.set(name, (counts.get(name) ?? 0) + 1);
  return [...counts].map(([name, conversations]) => ({ name, conversations }));
}

const top: typeof tally = (entries, namesOf) =>
  tally(entries, namesOf)
    .sort((a, b) => b.conversations - a.conversations)
    .slice(0, TOP);

const pathsOf = ([, { edited, read }]: Entry): string[] => [...edited, ...read];

const localDayOf = ([{ updatedAt }]: Entry): string => (updatedAt ? dayOf(Date.parse(updatedAt)) : '');

function breakdownsOf(entries: Entry[], project: string | null) {
  return {
    files: () => top(entries, (entry) => pathsOf(entry).map((path) => relativePath(path, project))),
    languages: () => top(entries, (entry) => pathsOf(entry).map(languageOf)),
    temporal: () => ({
      latestDays: tally(entries, (entry) => [localDayOf(entry)]).slice(0, DAYS_SHOWN),
      latestMonths: tally(entries, (entry) => [localDayOf(entry).slice(0, 7)]).slice(0, MONTHS_SHOWN),
    }),
    size: () =>
      SIZES.map(([name, most], index) => ({
        name,
        conversations: entries.filter(([, { steps }]) => steps <= most && steps > (SIZES[index - 1]?.[1] ?? -1)).length,
      })),
  };
}

async function currentProject({ current, library, host }: Call): Promise<string> {
  const projects = await library.projects();
  const own = current ? projects.of(current) : projects.at(host.cwd);
  const project = own?.name ?? ofCurrentProject(library.listings, host)[0]?.project;
  if (!project) throw new UsageError('The scope "project" needs projectPath.');
  return project;
}

export const analytics = defineTool({
  name: 'get_conversation_analytics',
  title: 'Get statistics of conversations',
  description:
    "Statistics of the user's conversations with AI coding assistants: counts, tokens, cost, topics and projects, " +
    'with breakdowns by file, language, date and size. Use it for "how much" and "which most", not to find a conversation.',
  parameters: {
    scope: z
      .enum(['all', 'recent', 'project'])
      .default('all')
      .describe('project: projectPath, else the current project'),
    projectPath,
    recentDays: count(30, 365).describe('How far back the scope "recent" goes'),
    includeBreakdowns: z.array(z.enum(['files', 'languages', 'temporal', 'size'])).default(['files', 'languages']),
    includeConversationDetails: flag(false, 'Also list each conversation with its size, in pages'),
    source,
    cursor,
  },
  async run(input, call) {
    const projectPath = input.projectPath || (input.scope === 'project' ? await currentProject(call) : undefined);
    const timeRange = input.scope === 'recent' ? `last ${input.recentDays} days` : undefined;
    const scope = { source: input.source, projectPath, timeRange };
    const listings = await call.select(scope);
    await call.prepare(listings);
    const details = (listing: Listing, digest: Digest): object => ({
      ...headerOf(call, listing, digest),
      ...sizeOf(digest),
    });
    const page = input.includeConversationDetails
      ? await gather(call, listings, { ...input, limit: DETAILS_PER_PAGE }, details)
      : undefined;
    if (page && input.cursor) return { fields: {}, page };

    const entries = [...(await call.digests(listings))];
    const known = await call.library.projectsFor(call.filtersOf(scope));
    const projects = top(entries, ([listing]) => [known.of(listing)?.name ?? null]);
    const breakdowns = breakdownsOf(entries, projects.length === 1 ? (projects[0]?.name ?? null) : null);
    const { totals } = await usageReport(call.library, 'source', call.filtersOf(scope));
    const { prompts, toolCalls, toolErrors, linesAdded, linesRemoved, activeMs, tokens, costUsd, lowerBound } = totals;
    const fields = {
      scope: { projectPath, timeRange },
      overview: {
        ...{ conversations: entries.length, prompts, toolCalls, toolErrors, linesAdded, linesRemoved, activeMs },
        ...{ tokens, costUsd, costIsLowerBound: lowerBound },
        sources: top(entries, ([{ source }]) => [source]),
        projects,
        topics: top(entries, ([, { topics }]) => topics),
      },
      breakdowns: Object.fromEntries(input.includeBreakdowns.map((name) => [name, breakdowns[name]()])),
    };
    return { fields, page };
  },
});
