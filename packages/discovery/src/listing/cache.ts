import { dirname, sep } from 'node:path';
import { type Fields, fields } from '@vibe-replay/model';
import { readSideJson, stampOf, statOf, writeAtomically } from '@vibe-replay/platform';

/** Raise this when what a source stores, or how it derives it, changes. */
const CACHE_VERSION = 7;

/** A database's latest changes are in its log. */
const stateOf = (path: string): string =>
  /\.jsonl?$/.test(path) ? stampOf(path) : `${stampOf(path)} ${stampOf(`${path}-wal`)}`;

/** Whether a file's folder is missing and what remains of its path is on another device than the folder was. */
function isUnmounted(path: string, device: unknown): boolean {
  let folder = dirname(path);
  while (!statOf(folder) && folder !== dirname(folder)) folder = dirname(folder);
  return folder !== dirname(path) && statOf(folder)?.dev !== device;
}

/** Remembers what each file held, for as long as its stamp stays the same. It can be deleted at any time. */
export class Cache {
  private entries: Fields | null = null;
  private isNew = false;
  private changed = false;
  /** The files whose entries this run found to be current, or made so. */
  private readonly current = new Set<string>();
  private readonly outdated = new Set<string>();

  constructor(private readonly file: string) {}

  private all(): Fields {
    if (!this.entries) {
      const stored = readSideJson(this.file);
      this.isNew = stored.version !== CACHE_VERSION;
      this.changed = this.isNew && !!statOf(this.file);
      this.entries = this.isNew ? {} : fields(stored.entries);
    }
    return this.entries;
  }

  /** What was stored about a file under this topic and stamp. The caller checks its shape. */
  get(path: string, topic: string, stamp: string): unknown {
    const entry = fields(fields(this.all()[path])[topic]);
    if (entry.stamp !== stamp) return undefined;
    this.current.add(path);
    return entry.value;
  }

  set<Value>(path: string, topic: string, stamp: string, value: Value): Value {
    const known = fields(this.all()[path]);
    const state = stateOf(path);
    if (known.state !== undefined) this.outdated.add(path);
    const device = statOf(dirname(path))?.dev;
    this.all()[path] = { ...(known.state === state && known), state, device, [topic]: { stamp, value } };
    this.current.add(path);
    this.changed = true;
    return value;
  }

  /** Checks the files that this run did not ask about: deleted ones, and those that a filter passed over. */
  private dropOutdated(missingRoots: string[]): void {
    const entries = this.all();
    for (const path of Object.keys(entries)) {
      const { state, device } = fields(entries[path]);
      if (this.current.has(path) || state === stateOf(path)) continue;
      if (missingRoots.some((root) => path.startsWith(root + sep)) || isUnmounted(path, device)) continue;
      delete entries[path];
      this.outdated.add(path);
      this.changed = true;
    }
  }

  /**
   * Files in `missingRoots` are taken to be out of reach, not deleted. `onOutdated` hears of the files that changed or
   * went before their entries do, or gets null if there were no entries to compare with.
   */
  save(missingRoots: string[] = [], onOutdated?: (paths: string[] | null) => void): void {
    this.dropOutdated(missingRoots);
    const entries = this.all();
    try {
      if (this.isNew || this.outdated.size) onOutdated?.(this.isNew ? null : [...this.outdated]);
      if (!this.changed) return;
      this.changed = false;
      writeAtomically(this.file, [JSON.stringify({ version: CACHE_VERSION, entries })], { isCache: true });
    } catch {
      // A read-only home or a full disk only makes the next listing slower.
    }
  }
}
