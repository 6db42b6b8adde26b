import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { type Fields, fields } from '@vibe-replay/model';
import { entriesOf, readSideJson, statOf } from './files.ts';
import { isRunning } from './processes.ts';

/** Raise this when what a source stores, or how it derives it, changes. */
const CACHE_VERSION = 2;

/** Remembers what each file held, for as long as its stamp stays the same. It can be deleted at any time. */
export class Cache {
  private entries: Fields | null = null;
  private changed = false;

  constructor(private readonly file: string) {}

  private all(): Fields {
    if (!this.entries) {
      const stored = readSideJson(this.file);
      this.entries = stored.version === CACHE_VERSION ? fields(stored.entries) : {};
    }
    return this.entries;
  }

  /** What was stored about a file under this topic and stamp. The caller checks its shape. */
  get(path: string, topic: string, stamp: string): unknown {
    const entry = fields(fields(this.all()[path])[topic]);
    return entry.stamp === stamp ? entry.value : undefined;
  }

  set<Value>(path: string, topic: string, stamp: string, value: Value): Value {
    this.all()[path] = { ...fields(this.all()[path]), [topic]: { stamp, value } };
    this.changed = true;
    return value;
  }

  /** What killed runs left. Storage's `temporaryBeside` would make every listing load the crypto module. */
  private removeAbandoned(): void {
    for (const path of entriesOf(dirname(this.file))) {
      const pid = path.startsWith(this.file) && /^\.(\d+)\.tmp$/.exec(path.slice(this.file.length))?.[1];
      if (pid && !isRunning(Number(pid))) rmSync(path, { force: true });
    }
  }

  save(): void {
    if (!this.changed) return;
    this.changed = false;
    const entries = Object.fromEntries(Object.entries(this.all()).filter(([path]) => statOf(path)));
    const temporary = `${this.file}.${process.pid}.tmp`;
    try {
      mkdirSync(dirname(this.file), { recursive: true, mode: 0o700 });
      writeFileSync(temporary, JSON.stringify({ version: CACHE_VERSION, entries }), { mode: 0o600 });
      renameSync(temporary, this.file);
      this.removeAbandoned();
    } catch {
      // A read-only home or a full disk only makes the next listing slower.
      if (statOf(temporary)) rmSync(temporary);
    }
  }
}
