import { join } from 'node:path';
import { type Fields, whole } from '@vibe-replay/model';
import { type Host, LiveDatabase, statOf } from '@vibe-replay/platform';
import type { AiShare } from '../../kit/abilities.ts';
import { dataFolder } from './locate.ts';

function shareOf(row: Fields): AiShare {
  const percent = Number.parseFloat(String(row.v2AiPercentage ?? row.v1AiPercentage));
  return {
    percent: Number.isNaN(percent) ? null : percent,
    composerLines: whole(row.composerLinesAdded),
    tabLines: whole(row.tabLinesAdded),
    humanLines: whole(row.humanLinesAdded),
  };
}

/** By commit hash. This is an extra, so a database that cannot be read gives none. */
export async function aiShares(host: Host, hashes: string[]): Promise<Map<string, AiShare>> {
  const path = join(dataFolder(host), 'ai-tracking', 'ai-code-tracking.db');
  const read = (database: LiveDatabase): Fields[] =>
    database.read((query) => {
      // Its columns vary by version.
      const names = query("SELECT name FROM pragma_table_info('scored_commits')").map(([name]) => String(name));
      const rows = query(
        'SELECT * FROM scored_commits WHERE commitHash IN (SELECT value FROM json_each(?))',
        JSON.stringify(hashes),
      );
      return rows.map((row) => Object.fromEntries(names.map((name, index) => [name, row[index]])));
    });
  const rows = hashes.length && statOf(path) ? await LiveDatabase.use(path, host.platform, read).catch(() => []) : [];
  return new Map(
    rows
      .map((row) => [String(row.commitHash), shareOf(row)] as const)
      .filter(([, share]) => Object.values(share).some((value) => value !== null)),
  );
}
