import { statSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { claudeFolder } from '@vibe-replay/discovery';
import { type Fields, fields, isFields, jsonText, parseJson, UserError } from '@vibe-replay/model';
import { check } from '@vibe-replay/model/schema';
import {
  causeOf,
  DataFile,
  type Host,
  ownFiles,
  readText,
  statOf,
  withLock,
  writeAtomically,
} from '@vibe-replay/platform';
import * as z from 'zod';

const written = z.object({
  dest: z.string(),
  /** The SHA-256 of what we wrote, newest first. It is saved before the file is replaced, so either can be on disk. */
  hashes: z.array(z.string()),
});

const chat = written.extend({
  sessionId: z.string(),
  cwd: z.string(),
  title: z.string(),
  stamp: z.string(),
  /** A hash without the times, which for some chats are only the file's. */
  words: z.string(),
  /** Its key in the script's manifest. */
  transcript: z.string().nullable(),
  /** The file that it was read from, and how much that gave. */
  from: z.string().default(''),
  tokens: z.number().default(0),
});

const records = z.object({ chats: z.record(z.string(), chat), plans: z.record(z.string(), written) });
const schema = z.object({ version: z.literal(1), folders: z.record(z.string(), records) });

export type ChatRecord = z.infer<typeof chat>;

/** What we wrote into one Claude Code folder, and the manifest of the script that people migrated with before. */
export class Manifests {
  /** By source and chat id, and by a plan's path. */
  own: z.infer<typeof records> = { chats: {}, plans: {} };
  /** Null where it does not parse, and is left alone. */
  script: { chats: Fields; plans: Fields } | null = null;
  readonly scriptPath: string;
  private readonly file: DataFile<z.infer<typeof schema>>;
  private all: z.infer<typeof schema> = { version: 1, folders: {} };

  constructor(readonly host: Host) {
    this.scriptPath = join(claudeFolder(host), '.cursor-migration-manifest.json');
    this.file = new DataFile(join(ownFiles(host).data, 'migration.json'), this.all, (value) => check(schema, value));
    this.read();
  }

  private read(): void {
    this.all = this.file.read();
    this.own = this.all.folders[claudeFolder(this.host)] ?? { chats: {}, plans: {} };
    this.all.folders[claudeFolder(this.host)] = this.own;
    const script = statOf(this.scriptPath) ? parseJson(this.scriptText()) : {};
    this.script = isFields(script) ? { ...script, chats: fields(script.chats), plans: fields(script.plans) } : null;
  }

  private scriptText(): string {
    try {
      return readText(this.scriptPath);
    } catch (error) {
      throw new UserError(`Cannot read ${this.scriptPath}: ${causeOf(error)}.\nMake it readable, or move it away.`);
    }
  }

  /** Runs `work` as the only run, on what earlier runs left. */
  alone(work: () => Promise<void>, onWait: () => void): Promise<void> {
    const fresh = (): Promise<void> => {
      this.read();
      return work();
    };
    return withLock(join(ownFiles(this.host).data, 'migration.lock'), fresh, onWait);
  }

  save(): void {
    this.file.write(this.all);
  }

  /** Tells the script of a file, so that it does not migrate it again; or, with null, that it is gone. */
  mirror(kind: 'chats' | 'plans', source: string, entry: Fields | null): void {
    if (!this.script) return;
    const mirrored = entry ? { ...entry, mtime: secondsOf(source) } : undefined;
    if (isDeepStrictEqual(this.script[kind][source], mirrored)) return;
    const script = { ...this.script, [kind]: { ...this.script[kind], [source]: mirrored } };
    writeAtomically(this.scriptPath, [`${jsonText(script, 2)}\n`]);
    this.script = script;
  }
}

/** As Python computes it, since the script compares the two. */
function secondsOf(path: string): number {
  const nanoseconds = statOf(path) ? statSync(path, { bigint: true }).mtimeNs : 0n;
  return Number(nanoseconds / 1_000_000_000n) + Number(nanoseconds % 1_000_000_000n) * 1e-9;
}
