import { basename, join } from 'node:path';
import { plural, string } from '@vibe-replay/model';
import { causeOf, entriesOf, findEarlyRecord, folderFromEnv, type Host, stampOf, statOf } from '@vibe-replay/platform';
import type { Settings } from '../../kit/abilities.ts';
import {
  type Description,
  type Found,
  joinFinds,
  type Listing,
  type Part,
  type SearchContext,
  type Source,
  toDescription,
} from '../../kit/source.ts';
import { describe } from './describe.ts';
import { Neighbours, titleFileOf } from './header.ts';
import {
  agentIdOf,
  claudeFolder,
  cleanupDays,
  coworkFolderOf,
  filesOf,
  IDENTITY,
  isAgentFile,
  nestedAgentFiles,
  orphanAgentFiles,
  projectsFolder,
  resumeArguments,
  sessionFolderOf,
  sessionOfAgent,
  transcriptsIn,
} from './locate.ts';
import { promptHistory } from './prompt-history.ts';
import { isMessage } from './records.ts';

const LONG_ENOUGH_DAYS = 365;

function partsOf(path: string, { id, title }: Description, neighbours?: Neighbours): Part[] {
  const parts: Part[] = filesOf(path, id).map((each) => ({ path: each }));
  // Client 2.0 wrote a title into some other session's file. It is kept where later clients put one.
  if (!statOf(titleFileOf(path)) && neighbours?.titles().some(([, shared]) => shared === title))
    parts.push({ path: titleFileOf(path), excerpt: Buffer.from(JSON.stringify({ customTitle: title })) });
  return parts;
}

const listingOf = (path: string, description: Description, neighbours?: Neighbours): Listing => ({
  ...description,
  ...IDENTITY,
  path,
  stamp: () => [path, titleFileOf(path), ...nestedAgentFiles(sessionFolderOf(path))].map(stampOf).join(' '),
  parts: async () => partsOf(path, description, neighbours),
  load: async (progress) => (await import('./read.ts')).readSession(path, progress, undefined, neighbours),
});

function describeAll(folder: string, paths: string[], { cache, progress }: SearchContext): Found {
  const found: Found = { listings: [], places: [], skipped: [] };
  const neighbours = new Neighbours(folder);
  const folderStamp = stampOf(folder);
  for (const path of paths) {
    try {
      const own = `${stampOf(path)} ${stampOf(titleFileOf(path))}`;
      // A session without a title of its own can gain one from a new file in its folder.
      const withFolder = `${own} ${folderStamp}`;
      let description = toDescription(cache.get(path, 'claude', own) ?? cache.get(path, 'claude', withFolder));
      if (!description) {
        let stamp = own;
        description = describe(path, () => {
          stamp = withFolder;
          return neighbours.titles();
        });
        if (description) cache.set(path, 'claude', stamp, description);
      }
      if (description) found.listings.push(listingOf(path, description, neighbours));
      else found.skipped.push({ path, reason: statOf(path)?.size ? 'holds no conversation' : 'empty', failed: false });
    } catch (error) {
      found.skipped.push({ path, reason: causeOf(error), failed: true });
    }
    if (!isAgentFile(path)) progress.advance(1);
  }
  return found;
}

/** A project's sessions, and then its sub-agents whose parent is missing. `wanted` are the transcripts to describe. */
function findInProject(folder: string, all: string[], wanted: string[], context: SearchContext): Found {
  const { cache, idPrefix } = context;
  const found = describeAll(folder, wanted, context);
  const empty = new Set(found.skipped.flatMap(({ path, failed }) => (failed ? [] : path)));
  const names = all.flatMap((path) => (empty.has(path) ? [] : basename(path, '.jsonl')));
  const parentOf = (path: string): string => {
    const stamp = stampOf(path);
    return string(cache.get(path, 'parent', stamp)) ?? cache.set(path, 'parent', stamp, sessionOfAgent(path) ?? '');
  };
  const orphans = orphanAgentFiles(folder, new Set([...names, ...found.listings.map(({ id }) => id)]), parentOf);
  const matching = orphans.filter((path) => agentIdOf(path).toLowerCase().startsWith(idPrefix));
  const { listings, skipped } = describeAll(folder, matching, context);
  // The client's warm-ups are not worth a line each.
  return joinFinds([found, { listings, places: [], skipped: skipped.filter(({ failed }) => failed) }]);
}

function cleanupWarning(host: Host): string | null {
  const days = cleanupDays(host);
  if (days >= LONG_ENOUGH_DAYS) return null;
  return `Claude Code deletes sessions and plans after ${plural(days, 'day')} without use. Raise cleanupPeriodDays in its settings.json to keep them.`;
}

function settings(host: Host): Settings {
  const folder = claudeFolder(host);
  // By default this file is beside the client's folder, not in it.
  const stateFile = join(folderFromEnv(host, 'CLAUDE_CONFIG_DIR') ?? host.home, '.claude.json');
  return {
    signs: [folder, stateFile],
    hooks: {
      path: join(folder, 'settings.json'),
      events: ['Stop', 'SessionEnd'],
      isGrouped: true,
      type: 'command',
      hasTimeout: true,
      usesAnyShell: true,
    },
    mcp: { path: stateFile, preferred: join(folder, '.config.json') },
  };
}

export const claudeCode = {
  name: IDENTITY.source,
  assistant: IDENTITY.assistant,
  aliases: ['claude'],
  hint: 'Set CLAUDE_CONFIG_DIR if its folder is elsewhere.',
  promptHistory,
  resume({ id, path, archived }) {
    if (isAgentFile(path)) return null;
    return archived ? ['vibe-replay', 'archive', 'restore', id] : resumeArguments(id);
  },
  retentionDays: cleanupDays,
  sideFolders: (host) => [join(claudeFolder(host), 'file-history')],
  cleanupWarning,
  ownFiles: {
    inHome: ['.claude', '.claude.json'],
    variables: ['CLAUDE_CONFIG_DIR'],
    patterns: [/\/\.claude\/(?:projects|file-history)\//, /\/\.claude\/[^/]+\.jsonl?$/, /\/\.claude\.json$/],
  },
  settings,
  plansFolder: (host) => join(claudeFolder(host), 'plans'),
  envForCopy(root) {
    const hasSessions = (folder: string): boolean =>
      entriesOf(folder).some((path) => /[0-9a-f-]{36}\.jsonl$/.test(path));
    const isCopy = !statOf(join(root, '.claude')) && entriesOf(join(root, 'projects')).some(hasSessions);
    return isCopy ? { CLAUDE_CONFIG_DIR: root } : null;
  },
  looseFiles: async () => (await import('./loose.ts')).looseFiles,
  writer: async () => (await import('./write.ts')).writer,
  restorer: async () => (await import('./restore.ts')).restorer,
  callerFinder: async (host) => (await import('./caller.ts')).callerFinder(host),

  async find(context) {
    const root = projectsFolder(context.host);
    const found: Found = { listings: [], places: [], skipped: [] };
    const onUnreadable = (path: string, reason: string): void =>
      void found.skipped.push({ path, reason, failed: true });
    // A file named by another UUID cannot be the session that is asked for.
    const mayMatch = (path: string): boolean =>
      basename(path).toLowerCase().startsWith(context.idPrefix) || !/^[0-9a-f-]{36}\.jsonl$/.test(basename(path));
    const projects = entriesOf(root, onUnreadable).map((folder) => {
      const all = transcriptsIn(folder, onUnreadable).filter((path) => !isAgentFile(path));
      return { folder, all, wanted: all.filter(mayMatch) };
    });
    context.progress.start('Finding Claude Code sessions', projects.flatMap(({ wanted }) => wanted).length);
    const inProjects = joinFinds(
      projects.map(({ folder, all, wanted }) => findInProject(folder, all, wanted, context)),
    );
    found.places.push({ path: root, exists: statOf(root) !== null, sessions: inProjects.listings.length });
    return joinFinds([found, inProjects]);
  },

  async open(path) {
    const first = findEarlyRecord(path, isMessage);
    // Cowork's transcripts and audit logs have these lines too.
    if (!first || coworkFolderOf(path) || /local_[\w-]+[\\/]audit\.jsonl$/.test(path)) return null;
    // A file given by path is loaded at once, so describing it would only read it twice.
    const id = isAgentFile(path) ? agentIdOf(path) : (string(first.sessionId) ?? basename(path, '.jsonl'));
    return [listingOf(path, { id, title: basename(path), project: null, updatedAt: null })];
  },
} satisfies Source;
