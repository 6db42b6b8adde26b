import { basename, dirname, join } from 'node:path';
import { records, string } from '@vibe-replay/model';
import {
  entriesOf,
  filesBelow,
  isFile,
  type OnUnreadable,
  readRecords,
  readSideJson,
  stampOf,
} from '@vibe-replay/platform';
import { FOLDERS, NAME_INDEX } from './places.ts';
import { headerOf, isRollout } from './records.ts';

const ROLLOUT = /^rollout-.*\.jsonl(?:\.zst)?$/;
/** The day, the thread's id and, after a revert, an id that rises with each one. */
const NAME_PARTS = /^rollout-(\d{4}-\d\d-\d\d)(?:T\d\d-\d\d-\d\d)?-([\w-]{36})(?:_([\w-]{36}))?\./;
const DAY_MS = 86_400_000;

function nameParts(path: string): { day: string; thread: string; revert: string } {
  const [, day = '9999', thread = plainName(path).replace(/\.jsonl$/, ''), revert = ''] =
    NAME_PARTS.exec(basename(path)) ?? [];
  return { day, thread, revert };
}

const plainName = (path: string): string => basename(path, '.zst');

export const idFromName = (path: string): string => nameParts(path).thread;

/** The rollouts and thread names in one Codex home, or in any folder that rollouts were copied to. */
class Store {
  private readonly byThread = new Map<string, string[]>();
  private readonly byParent = new Map<string, string[]>();
  /** Oldest first. Only a file's first line names its parent, so these are opened as late as possible. */
  private readonly unopened: { day: string; path: string }[];
  readonly names = new Map<string, string>();
  readonly nameIndex: string;
  /** By thread, the id of the other assistant's session that Codex imported it from. */
  readonly originals = new Map<string, string>();

  constructor(folder: string, isHome: boolean) {
    const all = isHome ? FOLDERS.flatMap((name) => filesBelow(join(folder, name))) : entriesOf(folder);
    for (const path of rolloutsAmong(all)) {
      const { thread } = nameParts(path);
      const files = [...(this.byThread.get(thread) ?? []), path];
      this.byThread.set(thread, files.sort(byRevert));
    }
    this.unopened = [...this.byThread.values()]
      .flatMap((files) => files.filter((path) => this.latestOf(path) === path))
      .map((path) => ({ day: nameParts(path).day, path }))
      .sort((a, b) => a.day.localeCompare(b.day));
    this.nameIndex = join(folder, NAME_INDEX);
    orNull(() => {
      if (!isFile(this.nameIndex)) return;
      for (const { record } of readRecords(this.nameIndex, { isRecord: (value) => 'thread_name' in value }))
        if (typeof record?.id === 'string') this.names.set(record.id, string(record.thread_name) ?? '');
    });
    const imports = readSideJson(join(folder, 'external_agent_session_imports.json'));
    for (const { imported_thread_id, source_path } of records(imports.records)) {
      const original = /([^\\/]+)\.jsonl$/.exec(string(source_path) ?? '')?.[1];
      if (original && typeof imported_thread_id === 'string') this.originals.set(imported_thread_id, original);
    }
  }

  latestOf(path: string): string {
    const latest = this.byThread.get(idFromName(path))?.at(-1);
    return latest && byRevert(latest, path) > 0 ? latest : path;
  }

  earlierThan(path: string): string[] {
    return (this.byThread.get(idFromName(path)) ?? []).filter((other) => byRevert(other, path) < 0);
  }

  childrenOf(id: string, firstFile: string): string[] {
    // Names hold local times, and a laptop can change its zone.
    const start = Date.parse(NAME_PARTS.exec(basename(firstFile))?.[1] ?? '');
    const since = start ? new Date(start - DAY_MS).toISOString().slice(0, 10) : '';
    for (let next = this.unopened.at(-1); next && next.day >= since; next = this.unopened.at(-1)) {
      this.unopened.pop();
      const { path } = next;
      const parent = orNull(() => headerOf(path).agent?.parent);
      if (parent) this.byParent.set(parent, [...(this.byParent.get(parent) ?? []), path]);
    }
    return this.byParent.get(id)?.toSorted() ?? [];
  }
}

const byRevert = (a: string, b: string): number => nameParts(a).revert.localeCompare(nameParts(b).revert);

/** A file that cannot be read is reported when it is listed or opened, not for being beside another. */
function orNull<Value>(read: () => Value): Value | null {
  try {
    return read();
  } catch {
    return null;
  }
}

/** A plain file wins over its compressed twin. */
function rolloutsAmong(paths: string[]): string[] {
  const byName = new Map<string, string>();
  for (const path of paths) {
    const wins = !byName.has(plainName(path)) || !path.endsWith('.zst');
    if (wins && ROLLOUT.test(basename(path)) && isFile(path)) byName.set(plainName(path), path);
  }
  return [...byName.values()];
}

/** Kept from one search or opening to the next, since every session of a home asks about the same files. */
const stores = new Map<string, Store>();

function storeOf(path: string): Store {
  const home = /^(.*[\\/])(?:archived_)?sessions[\\/](?:\d+[\\/]){0,3}[^\\/]+$/.exec(path)?.[1];
  const folder = home ?? dirname(path);
  const store = stores.get(folder) ?? new Store(folder, home !== undefined);
  stores.set(folder, store);
  return store;
}

export function mainFilesIn(root: string, onUnreadable: OnUnreadable): string[] {
  stores.clear();
  return rolloutsAmong(filesBelow(root, onUnreadable)).filter((path) => storeOf(path).latestOf(path) === path);
}

export function recognise(path: string): string | null {
  if (!isRollout(path)) return null;
  stores.clear();
  return storeOf(path).latestOf(path);
}

/** A thread's files, oldest first. Each revert starts a new one, which continues from a point in those before. */
export const threadFiles = (main: string): string[] => [...storeOf(main).earlierThan(main), main];

/** The main files of a session's sub-agents, each after its parent. */
export function agentFiles(main: string): string[] {
  const found = new Set([main]);
  for (const path of found) {
    const id = orNull(() => headerOf(path).id) ?? idFromName(path);
    for (const child of storeOf(main).childrenOf(id, threadFiles(path)[0] ?? path)) found.add(child);
  }
  return [...found].slice(1);
}

/** The name that the user or Codex gave a thread, or an empty string. */
export const threadName = (main: string): string => storeOf(main).names.get(idFromName(main)) ?? '';

export const importedFrom = (main: string): string | null => storeOf(main).originals.get(idFromName(main)) ?? null;

const rolloutsOf = (main: string): string[] => [main, ...agentFiles(main)].flatMap(threadFiles);

export const filesOf = (main: string): string[] => [
  ...rolloutsOf(main),
  ...(threadName(main) ? [storeOf(main).nameIndex] : []),
];

/** The lists of names and imports change with other sessions too, so this one's entries stand in for them. */
const stampWithName = (main: string, files: string[]): string =>
  [...files.map(stampOf), threadName(main) + (importedFrom(main) ?? '')].join(' ');

export const stamp = (main: string): string => stampWithName(main, rolloutsOf(main));

export const descriptionStamp = (main: string): string => stampWithName(main, threadFiles(main));
