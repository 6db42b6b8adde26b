import { applyFilters, type Listing, readConfig } from '@vibe-replay/discovery';
import { grouped, pricer, toMicroDollars } from '@vibe-replay/model';
import { firstOfLine, originalsFirst, repeatsAnother } from '../facts/copied.ts';
import type { HistoryFilters, Library } from '../library.ts';
import { requestsOf } from '../stats/stats.ts';
import type { Place, Stumbles } from './stumbles.ts';

export interface Example {
  listing: Listing;
  step: string;
  /** The error or the user's words, as they stand there. */
  text: string;
  /** Where a command then worked. */
  fixStep: string | null;
}

/** Something that keeps going wrong in one project. Its `text`, `command` and `fix` are quoted from its first example. */
export interface Lesson {
  kind: 'failure' | 'correction';
  text: string;
  /** What failed. */
  command: string | null;
  fix: string | null;
  /** The fix ran outside the assistant's sandbox, and what failed had run inside. */
  outsideSandbox: boolean;
  project: string | null;
  sessions: number;
  /** The sessions in which the same change worked. */
  fixedSessions: number;
  /** The calls that failed, and their share of the cost of the requests that made them. */
  calls: number;
  costUsd: number | null;
  /** Some of those calls have no known cost. */
  lowerBound: boolean;
  lastSeenAt: string | null;
  /** From different sessions. */
  examples: [Example, ...Example[]];
}

const FEWEST_SESSIONS = { failure: 3, correction: 2 };
const MOST_EXAMPLES = 5;

/** `session` is equal for a session and its migrated copies. */
type Seen<Item> = Item & { listing: Listing; session: string };
type Failure = Seen<Stumbles['failures'][number]>;
type Correction = Seen<Stumbles['corrections'][number]>;
type Some<Item> = [Item, ...Item[]];

const sessionsIn = (items: { session: string }[]): number => new Set(items.map(({ session }) => session)).size;

/** The sub-agents of one session, which are listed where that is missing, make one occasion. So does a template. */
function recurs(items: (Failure | Correction)[], times: number): boolean {
  const occasions = new Set(items.map(({ listing, session }) => listing.parentId ?? session));
  const wordings = new Set(items.map((item) => ('mayBeCanned' in item && item.mayBeCanned ? item.text : item)));
  return occasions.size >= times && wordings.size >= times;
}

/** The items that share the key which most sessions have. */
const commonest = <Item extends { session: string }>(items: Item[], keyOf: (item: Item) => unknown): Item[] =>
  [...grouped(items, keyOf).values()].sort((a, b) => sessionsIn(b) - sessionsIn(a))[0] ?? [];

const newestFirst = (a: Seen<Place>, b: Seen<Place>): number =>
  Date.parse(b.listing.updatedAt ?? '') - Date.parse(a.listing.updatedAt ?? '') || 0;

/** What every lesson says of the places where it was seen. `best` is the one that is quoted. */
function placesOf<Item extends Failure | Correction>(all: Item[], best: Item) {
  const newest = all.toSorted(newestFirst);
  const exampleOf = (item: Item): Example => {
    const { listing, step, text } = item;
    return { listing, step, text, fixStep: ('fix' in item && item.fix?.step) || null };
  };
  const others = [...grouped([best, ...newest], ({ session }) => session).values()].slice(1, MOST_EXAMPLES);
  return {
    text: best.text,
    sessions: sessionsIn(all),
    lastSeenAt: newest[0]?.listing.updatedAt ?? null,
    examples: [exampleOf(best), ...others.map(([first]) => exampleOf(first))] as Lesson['examples'],
  };
}

/** A call with several errors counts for the one that most sessions have. */
function recurring(failures: Failure[]): Some<Failure>[] {
  const taken = new Set<number>();
  return [...grouped(failures, ({ key }) => key).values()]
    .sort((a, b) => sessionsIn(b) - sessionsIn(a))
    .flatMap((all) => {
      const group = all.filter(({ id }) => !taken.has(id));
      if (!recurs(group, FEWEST_SESSIONS.failure) || !group.some(({ isSure }) => isSure)) return [];
      for (const { id } of group) taken.add(id);
      return [group as Some<Failure>];
    });
}

/** Each joins the first group whose first sentence is much the same. */
function alike(corrections: Correction[]): Some<Correction>[] {
  const groups: Some<Correction>[] = [];
  const byTerm = new Map<string, Some<Correction>[]>();
  for (const correction of corrections) {
    const { terms } = correction;
    const same = terms
      .flatMap((term) => byTerm.get(term) ?? [])
      .find(([first]) => {
        const shared = first.terms.filter((term) => terms.includes(term)).length;
        const all = first.terms.length + terms.length - shared;
        // The fewer terms they share, the larger the part of all their terms that those must be.
        return shared / all >= (shared > 2 ? 0.4 : shared === 2 ? 0.6 : 1);
      });
    if (same) {
      same.push(correction);
      continue;
    }
    const group: Some<Correction> = [correction];
    groups.push(group);
    for (const term of terms) if (!byTerm.get(term)?.push(group)) byTerm.set(term, [group]);
  }
  return groups;
}

function correctionLesson(group: Some<Correction>, project: string | null): Lesson {
  const [latest = group[0]] = group.toSorted(newestFirst);
  const noFix = { command: null, fix: null, outsideSandbox: false };
  const nothingWasted = { fixedSessions: 0, calls: 0, costUsd: null, lowerBound: false };
  return { kind: 'correction', ...noFix, project, ...nothingWasted, ...placesOf(group, latest) };
}

/** One change can be spelled in several ways, and the usual one is the one to quote. */
function wordsAdded({ command, fix }: Failure): string | undefined {
  const failed = new Set(command?.split(' '));
  return fix?.text
    .split(' ')
    .filter((word) => !failed.has(word))
    .join(' ');
}

/** The shortest is quoted, unless it leans on a variable of its line. */
const bulkOf = ({ command, fix, text }: Failure): number =>
  (command && !command.includes('$') ? command.length : 1e3) + (fix?.text.length ?? 0) + text.length / 4;

function failureLesson(
  group: Some<Failure>,
  project: string | null,
  costOf: (failure: Failure) => number | null,
): Lesson {
  const byLength = group.toSorted((a, b) => bulkOf(a) - bulkOf(b));
  const fixed = commonest(
    byLength.filter(({ fix }) => fix),
    ({ fix }) => fix?.change,
  );
  const [best = group[0]] = commonest(fixed.length ? commonest(fixed, wordsAdded) : byLength, ({ command }) =>
    command?.split(' ', 2).join(),
  );
  const costs = group.map(costOf).filter((cost) => cost !== null);
  return {
    kind: 'failure',
    command: best.command,
    fix: best.fix?.text ?? null,
    outsideSandbox: best.fix?.leftSandbox ?? false,
    project,
    fixedSessions: sessionsIn(fixed),
    calls: group.length,
    costUsd: costs.length ? toMicroDollars(costs.reduce((sum, cost) => sum + cost)) : null,
    lowerBound: costs.length < group.length,
    ...placesOf(group, best),
  };
}

/** One that says what to do is worth more than one that only says what went wrong. */
const worthOf = ({ kind, sessions, fixedSessions }: Lesson): number =>
  sessions + (kind === 'correction' ? sessions : fixedSessions);

/** The failures and corrections that recur in the sessions that pass the filters, most useful first. */
export async function lessonsOf(library: Library, filters: HistoryFilters, leftOut?: Listing): Promise<Lesson[]> {
  const isWanted = (listing: Listing): boolean => listing !== leftOut;
  // Finding the project's other sessions reads some lightly. Those in its folder are read in full first, and so only once.
  await library.facts('stumbles', applyFilters(library.listings, filters, library.host).filter(isWanted));
  const listings = (await library.select(filters)).filter(isWanted);
  const stumbles = await library.facts('stumbles', listings);
  const troubled = [...stumbles].filter(([, { failures, corrections }]) => failures.length || corrections.length);
  if (!troubled.length) return [];
  const ledgers = await library.facts(
    'ledger',
    troubled.map(([listing]) => listing),
  );
  const ids = new Set(listings.map(({ id }) => id));
  const originals = new Map(listings.map(({ id, copyOf }) => [id, copyOf]));

  // A step that a fork or a copy repeats belongs to the first session that has it.
  const counted = new Set<number>();
  const seen = originalsFirst(ledgers).map(([listing]) => {
    const { failures = [], corrections = [] } = stumbles.get(listing) ?? {};
    const isOwn = ({ id, isCopied }: Place): boolean => !counted.has(id) && !(isCopied && repeatsAnother(listing, ids));
    const own = <Item extends Place>(items: Item[]): Seen<Item>[] =>
      items.filter(isOwn).map((item) => ({ ...item, listing, session: firstOfLine(listing.id, originals) }));
    const found = { listing, failures: own(failures), corrections: own(corrections) };
    for (const { id } of [...failures, ...corrections]) counted.add(id);
    return found;
  });

  const price = pricer((await readConfig(library.host)).prices);
  const priced = new Map<Listing, ReturnType<typeof requestsOf>>();
  const costOf = ({ listing, request }: Failure): number | null => {
    const ledger = ledgers.get(listing);
    if (!request || !ledger) return null;
    if (!priced.has(listing)) priced.set(listing, requestsOf(ledger, price));
    const cost = priced.get(listing)?.[request.row]?.costUsd ?? null;
    return cost === null ? null : cost / request.calls;
  };

  const projects = await library.projectsFor(filters);
  const lessons = [...grouped(seen, ({ listing }) => projects.of(listing)?.name ?? null)].flatMap(([project, own]) => [
    ...recurring(own.flatMap((each) => each.failures)).map((group) => failureLesson(group, project, costOf)),
    ...alike(own.flatMap((each) => each.corrections))
      .filter((group) => recurs(group, FEWEST_SESSIONS.correction))
      .map((group) => correctionLesson(group, project)),
  ]);
  return lessons.sort((a, b) => worthOf(b) - worthOf(a) || b.calls - a.calls);
}

/** A lesson as scripts and assistants get it. */
export const lessonJson = ({ examples, ...lesson }: Lesson) => ({
  ...lesson,
  examples: examples.map(({ listing, ...example }) => ({ sessionId: listing.id, source: listing.source, ...example })),
});
