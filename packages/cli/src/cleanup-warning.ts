import { cleanupDays } from '@vibe-replay/discovery';
import { plural } from '@vibe-replay/model';
import { host } from './host.ts';
import { warn } from './terminal/terminal.ts';

const LONG_ENOUGH_DAYS = 365;

export function warnOfCleanup(): void {
  const days = cleanupDays(host);
  if (days < LONG_ENOUGH_DAYS)
    warn(
      `Claude Code deletes sessions and plans after ${plural(days, 'day')} without use. Raise cleanupPeriodDays in its settings.json to keep them.`,
    );
}
