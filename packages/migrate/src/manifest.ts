import { join } from 'node:path';
import { claudeFolder } from '@vibe-replay/discovery';
import { check } from '@vibe-replay/model/schema';
import { DataFile, type Host, ownFiles, withLock } from '@vibe-replay/platform';
import * as z from 'zod';
import { ScriptManifest } from './python-script.ts';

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
  script: ScriptManifest;
  private readonly file: DataFile<z.infer<typeof schema>>;
  private all: z.infer<typeof schema> = { version: 1, folders: {} };

  constructor(readonly host: Host) {
    this.file = new DataFile(join(ownFiles(host).data, 'migration.json'), this.all, (value) => check(schema, value));
    this.read();
    this.script = new ScriptManifest(host);
  }

  private read(): void {
    this.all = this.file.read();
    this.own = this.all.folders[claudeFolder(this.host)] ?? { chats: {}, plans: {} };
    this.all.folders[claudeFolder(this.host)] = this.own;
  }

  /** Runs `work` as the only run, on what earlier runs left. */
  alone(work: () => Promise<void>, onWait: () => void): Promise<void> {
    const fresh = (): Promise<void> => {
      this.read();
      this.script = new ScriptManifest(this.host);
      return work();
    };
    return withLock(join(ownFiles(this.host).data, 'migration.lock'), fresh, onWait);
  }

  save(): void {
    this.file.write(this.all);
  }
}
