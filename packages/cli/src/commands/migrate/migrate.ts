import { findSessions } from '@vibe-replay/catalogue';
import { applyFilters, claudeCode, type Filters, type Listing, matchesProject } from '@vibe-replay/discovery';
import { Chat, chatRemovals, type Item, Manifests, planItems, planRemovals, type Result } from '@vibe-replay/migrate';
import { oneLine, plainText, plural, UsageError } from '@vibe-replay/model';
import { causeOf } from '@vibe-replay/platform';
import { host, withTilde } from '../../host.ts';
import { agrees } from '../../terminal/confirm.ts';
import { nothingFound, warnOfCleanup } from '../../terminal/listing-text.ts';
import { fit } from '../../terminal/table.ts';
import { EXIT, out, print, progress, say, warn } from '../../terminal/terminal.ts';
import { type FilterOptions, toFilters } from '../options.ts';

interface MigrateOptions extends FilterOptions {
  dryRun?: boolean;
  yes?: boolean;
  undo?: boolean;
  chatsOnly?: boolean;
  plansOnly?: boolean;
}

const STYLES = { ok: 'green', skip: 'dim', fail: 'red' } as const;
const NAME_WIDTH = 44;

const failure = (error: unknown): Result => ({ status: 'fail', detail: causeOf(error) });

const show = (word: string, { kind, name }: Item, { status, detail }: Result): void =>
  print(`${out(STYLES[status], word.padEnd(5))} ${kind}  ${fit(name, NAME_WIDTH)}  ${oneLine(plainText(detail), 300)}`);

/** A file that cannot be read may hold chats, so it counts as one that failed. */
function unreadable(path: string, reason: string): Item {
  const result: Result = { status: 'fail', detail: `${withTilde(path)}: ${reason}` };
  return { kind: 'chat', name: 'An unreadable file', preview: async () => result, run: async () => result };
}

/** Other people's sessions never become an agent's context in bulk, nor other machines' unless they are named. */
const isMeant = ({ bundled, host: machine, root, archived }: Listing): boolean =>
  !bundled && (!machine || !!root || !!archived);

async function toMigrate(manifests: Manifests, filters: Filters, options: MigrateOptions): Promise<Item[]> {
  const source = filters.source ?? 'cursor';
  if (source === 'claude-code')
    throw new UsageError(
      'Those sessions are in Claude Code already. To fork or move one, use "vibe-replay export --install".',
    );
  const plans = options.chatsOnly || source !== 'cursor' ? [] : planItems(manifests);
  if (options.plansOnly) return plans;
  const catalogue = await findSessions(host, { source }, progress);
  if (!catalogue.listings.length) say(nothingFound(catalogue));
  const failures = catalogue.bySource.flatMap(({ skipped }) => skipped.filter(({ failed }) => failed));
  return [
    ...applyFilters(catalogue.listings.filter(isMeant), filters, host).map((listing) => new Chat(listing, manifests)),
    ...failures.map(({ path, reason }) => unreadable(path, reason)),
    ...plans,
  ];
}

async function toUndo(
  manifests: Manifests,
  { source, project, since, until, limit }: Filters,
  options: MigrateOptions,
): Promise<Item[]> {
  if ([since, until, limit].some((each) => each !== undefined))
    throw new UsageError('--undo can be narrowed only by --source, --project, --chats-only and --plans-only.');
  const { listings } = await findSessions(host, { source }, progress);
  const chats = chatRemovals(
    manifests,
    listings.filter(({ archived, bundled }) => !archived && !bundled),
    (key, { cwd }) => (!source || key.startsWith(`${source}:`)) && (!project || matchesProject(cwd, project, host)),
  );
  const hasPlans = options.plansOnly || !(options.chatsOnly || project || (source && source !== 'cursor'));
  return [...(options.plansOnly ? [] : chats), ...(hasPlans ? planRemovals(manifests) : [])];
}

const counted = (items: Item[]): string =>
  `${plural(items.filter(({ kind }) => kind === 'chat').length, 'chat')} and ${plural(items.filter(({ kind }) => kind === 'plan').length, 'plan')}`;

export async function migrate(options: MigrateOptions): Promise<void> {
  const filters = await toFilters(options, host);
  const manifests = new Manifests(host);
  if (!manifests.script.isValid) warn(`${withTilde(manifests.script.path)} is not valid JSON, and is left as it is.`);
  const items = options.undo ? await toUndo(manifests, filters, options) : await toMigrate(manifests, filters, options);
  if (!items.length) return print(options.undo ? 'Nothing to undo.' : 'Nothing to migrate.');

  const previews: { item: Item; result: Result }[] = [];
  for (const item of items) previews.push({ item, result: await item.preview().catch(failure) });
  const pending = previews.flatMap(({ item, result }) => (result.status === 'ok' ? item : []));
  const verb = options.undo ? 'remove' : 'migrate';
  if (pending.length || options.dryRun) {
    for (const { item, result } of previews)
      if (options.dryRun || (result.status === 'ok' && !options.yes))
        show(result.status === 'ok' ? 'to do' : result.status, item, result);
    print(`To ${verb}: ${counted(pending)}${options.undo ? '' : ', with nothing masked'}.`);
  }
  if (options.dryRun) return say('This was a dry run: nothing was changed.');
  const unanswered = `Nothing was changed. Outside a terminal, add --yes to ${verb} them.`;
  if (pending.length && !options.yes && !(await agrees('Go ahead?', unanswered))) return say('Nothing was changed.');

  const totals = { ok: 0, skip: 0, fail: 0 };
  const runAll = async (): Promise<void> => {
    for (const item of items) {
      const result = await item.run().catch(failure);
      totals[result.status]++;
      show(result.status, item, result);
      if (result.command) print(`      ${plainText(result.command)}`);
    }
  };
  await manifests.alone(runAll, () => say('Waiting for another run of migrate to end…'));
  print(`${totals.ok} ok, ${totals.skip} skipped, ${totals.fail} failed`);
  if (totals.fail) process.exitCode = EXIT.failure;
  if (totals.ok && !options.undo) warnOfCleanup(claudeCode);
}
