import { createHash } from 'node:crypto';
import type { Source } from '../../source.ts';
import { openCodeSource } from '../opencode/index.ts';

/** Kilo Code is now built on OpenCode, and has the same store. */
export const kiloDatabase: Source = openCodeSource(
  { source: 'kilo', assistant: 'Kilo Code' },
  { name: 'kilo', variable: 'KILO_DB' },
);

/** The id that an old task has once Kilo has imported it into its database. */
export const migratedId = (taskId: string): string =>
  `ses_migrated_${createHash('sha1').update(taskId).digest('hex').slice(0, 26)}`;
