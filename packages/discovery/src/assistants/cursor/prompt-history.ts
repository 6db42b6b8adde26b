import { dirname, join } from 'node:path';
import { isoTime, list, parseJson, records, string } from '@vibe-replay/model';
import type { Host } from '@vibe-replay/platform';
import { databaseStamp, entriesOf, isFile, LiveDatabase, readText, statOf } from '@vibe-replay/platform';
import type { LoosePrompt } from '../../kit/source.ts';
import type { Cache } from '../../listing/cache.ts';
import { IDENTITY } from './chat.ts';
import { itemAt } from './editor/rows.ts';
import { rootsOf, userFolderOf, workspaceDatabase } from './locate.ts';
import { foldersOfStorage } from './places.ts';

const promptOf = (path: string, text: unknown, project: string | null, time?: unknown): LoosePrompt[] =>
  typeof text === 'string' ? [{ ...IDENTITY, path, text, sessionId: null, project, updatedAt: isoTime(time) }] : [];

/** The editor lists prompts without times, and the latest of them again with theirs. */
function promptsIn(database: LiveDatabase): unknown[] {
  if (!database.tables().has('ItemTable')) return [];
  const times = new Map(
    records(itemAt(database, 'aiService.generations')).map((each) => [each.textDescription, each.unixMs]),
  );
  return records(itemAt(database, 'aiService.prompts')).map(({ text }) => ({ text, time: times.get(text) }));
}

async function ofWorkspace(storage: string, host: Host, cache: Cache): Promise<LoosePrompt[]> {
  const path = workspaceDatabase(storage);
  if (!statOf(path)) return [];
  const stamp = databaseStamp(path);
  const prompts =
    cache.get(path, 'prompts', stamp) ??
    cache.set(path, 'prompts', stamp, await LiveDatabase.use(path, host.platform, promptsIn).catch(() => []));
  const project = foldersOfStorage(storage)[0]?.project ?? null;
  return records(prompts).flatMap(({ text, time }) => promptOf(path, text, project, time));
}

export async function promptHistory(host: Host, cache: Cache): Promise<LoosePrompt[]> {
  const { editors, stores } = rootsOf(host);
  const found: LoosePrompt[][] = [];
  for (const user of editors.flatMap((path) => userFolderOf(path) ?? []))
    for (const storage of entriesOf(join(user, 'workspaceStorage')))
      found.push(await ofWorkspace(storage, host, cache));
  // The CLI keeps one history beside its chats, or one in a project's or a chat's folder.
  const folders = stores.flatMap((root) => [
    dirname(root),
    ...entriesOf(root).flatMap((each) => [each, ...entriesOf(each)]),
  ]);
  for (const path of new Set(folders.map((folder) => join(folder, 'prompt_history.json'))))
    if (isFile(path)) found.push(list(parseJson(readText(path))).flatMap((text) => promptOf(path, string(text), null)));
  return found.flat();
}
