import { digest, inHome } from '@vibe-replay/platform';
import { joined, type Source } from '../../kit/source.ts';
import { taskSource } from '../cline/task-source.ts';
import { openCodeSource } from '../opencode/index.ts';

const tasks = taskSource({
  name: 'kilo',
  assistant: 'Kilo Code',
  aliases: ['kilo-code', 'kilocode'],
  hint: 'Give the path of a task’s ui_messages.json if its folder is elsewhere.',
  extension: 'kilocode.kilo-code',
  storageSetting: 'kilo-code.customStoragePath',
  dataFolder: (host) => inHome(host, '.kilocode', 'cli', 'global'),
});

/** Kilo Code is now built on OpenCode, and has the same store. */
const database = openCodeSource(
  { source: tasks.name, assistant: tasks.assistant },
  { name: 'kilo', variable: 'KILO_DB' },
);

/** The id that an old task has once Kilo has imported it into its database. */
const migratedId = (taskId: string): string => `ses_migrated_${digest('sha1', taskId).slice(0, 26)}`;

const both = joined(tasks, database);

export const kilo: Source = {
  ...tasks,
  ...both,
  ownFiles: { inHome: ['.kilocode'], inXdg: ['kilo'], patterns: [/\/\.kilocode\/[^/]+\.(?:jsonl?|toml)$/] },
  resume: (listing) => (listing.id.startsWith('ses_') ? (database.resume?.(listing) ?? null) : null),

  /** A task that Kilo has imported into its database is listed from there alone. */
  async find(context) {
    const found = await both.find(context);
    const ids = new Set(found.listings.map(({ id }) => id));
    return { ...found, listings: found.listings.filter(({ id }) => !ids.has(migratedId(id))) };
  },
};
