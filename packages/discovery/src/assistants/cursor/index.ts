import { basename, dirname, join, resolve } from 'node:path';
import { fields, UserError } from '@vibe-replay/model';
import { isSqliteFile, LiveDatabase, settingsRoot, statOf, Unreadable } from '@vibe-replay/platform';
import type { Source } from '../../kit/source.ts';
import { type Chat, IDENTITY, toChats } from './chat.ts';
import { recordedId, separateNamesakes } from './copies.ts';
import {
  isSdkStore,
  isTranscript,
  rootsOf,
  sdkStoresIn,
  storesBeside,
  storesIn,
  transcriptId,
  transcriptsIn,
  userFolderOf,
} from './locate.ts';
import { descendantsOf, mergeChats } from './merge.ts';
import { Survey } from './survey.ts';

/** A store's chat, and the sub-agents beside it if it is still in its folder. */
async function storeWithFamily(path: string, survey: Survey): Promise<Chat[]> {
  const family = await survey.store(path);
  const others: Chat[] = [];
  if (family[0]?.id === basename(dirname(path)) || isSdkStore(path))
    for (const other of storesBeside(path)) if (other !== path) others.push(...(await survey.store(other)));
  return [...family, ...family.flatMap((chat) => descendantsOf(chat, others))];
}

export const cursor = {
  name: IDENTITY.source,
  assistant: IDENTITY.assistant,
  aliases: [],
  hint: 'Set CURSOR_DB_PATH, CURSOR_CONFIG_DIR or CURSOR_DATA_DIR if its files are elsewhere.',
  promptHistory: async (host, cache) => (await import('./prompt-history.ts')).promptHistory(host, cache),
  resume: ({ id, path }) =>
    basename(path) === 'store.db' && !isSdkStore(path) ? ['cursor-agent', '--resume', recordedId(id)] : null,
  sideFolders: (host) =>
    rootsOf(host)
      .editors.flatMap((path) => userFolderOf(path) ?? [])
      .map((user) => join(user, 'workspaceStorage')),
  ownFiles: {
    inHome: ['.cursor', '.cursor-server'],
    inXdg: ['cursor'],
    variables: ['CURSOR_CONFIG_DIR', 'CURSOR_DATA_DIR'],
    others: (host) => [join(settingsRoot(host), 'Cursor', 'User')],
    patterns: [/\/\.cursor\/[^/]+\.jsonl?$/],
  },
  plansFolder: (host) => join(host.home, '.cursor', 'plans'),
  aiShares: async (host, hashes) => (await import('./ai-share.ts')).aiShares(host, hashes),

  settings(host) {
    const folder = join(host.home, '.cursor');
    return {
      signs: [folder, join(settingsRoot(host), 'Cursor')],
      hooks: { path: join(folder, 'hooks.json'), events: ['stop', 'sessionEnd'], version: 1, hasTimeout: true },
      mcp: { path: join(folder, 'mcp.json') },
    };
  },

  // A chat's layers are merged, and placed by files that belong to no one chat.
  async reopen({ description, memo, mirrored }, host) {
    const { layers, guessed, sideChatsApart } = fields(memo);
    const chats = (toChats(layers) ?? []).map((chat) => ({
      ...chat,
      path: mirrored(chat.path),
      holdsSideChats: !sideChatsApart,
      subagents: chat.subagents?.map(({ id, path }) => ({ id, path: mirrored(path) })),
    }));
    if (!chats.length) throw new UserError(`The archived chat ${description.id} is damaged: it names no record.`);
    return (await import('./read.ts')).readChat(chats, { ...description, guessed: !!guessed }, host);
  },

  async find(context) {
    const { host, idPrefix, progress } = context;
    const survey = new Survey(context);
    const roots = rootsOf(host);
    const byRoot = new Map<string, Chat[]>();
    const search = async (root: string, files: string[], read: (path: string) => Promise<Chat[]>): Promise<void> => {
      const found: Chat[] = [];
      if (files.length) progress.start('Finding Cursor chats', files.length);
      for (const path of files) {
        for (const chat of await read(path)) found.push(chat);
        progress.advance(1);
      }
      byRoot.set(root, found);
    };
    const wanted = (id: string): boolean => id.toLowerCase().startsWith(recordedId(idPrefix));
    for (const root of roots.editors) await search(root, [root], (path) => survey.editor(path));
    for (const root of roots.stores) {
      const stores = storesIn(root, survey.onUnreadable);
      // Only a sub-agent's store says whose it is, so the stores beside a wanted one are needed too.
      const folderOf = (path: string): string => dirname(dirname(path));
      const folders = new Set(stores.filter((path) => wanted(basename(dirname(path)))).map(folderOf));
      const beside = stores.filter((path) => folders.has(folderOf(path)));
      await search(root, beside, (path) => survey.store(path));
    }
    for (const root of roots.projects) {
      const transcripts = transcriptsIn(root, survey.onUnreadable).filter((path) => wanted(transcriptId(path)));
      await search(root, [...sdkStoresIn(root, survey.onUnreadable), ...transcripts], (path) =>
        basename(path) === 'store.db' ? survey.store(path) : survey.transcript(path),
      );
    }
    const chats = [...byRoot.values()].flat();
    await separateNamesakes(chats, survey.promptsOf);
    const listings = mergeChats(chats, survey.folders, host, idPrefix);
    const listed = new Set(listings.map(({ id }) => id));
    const places = [...byRoot].map(([path, found]) => ({
      path,
      exists: statOf(path) !== null,
      sessions: new Set(found.flatMap(({ id, isHollow }) => (listed.has(id) && !isHollow ? id : []))).size,
    }));
    if (host.env.CURSOR_DB_PATH && !places[0]?.exists)
      survey.onUnreadable(roots.editors[0] ?? '', 'CURSOR_DB_PATH names a file that does not exist');
    return { listings, places, skipped: survey.skipped };
  },

  async open(given, context) {
    const path = resolve(given);
    const survey = new Survey(context);
    let chats: Chat[];
    if (isSqliteFile(path) || /\.vscdb$|^store\.db$/.test(basename(path))) {
      const tables = await LiveDatabase.use(path, context.host.platform, (database) => database.tables());
      if (tables.has('blobs') && tables.has('meta')) chats = await storeWithFamily(path, survey);
      else if (tables.has('ItemTable') || tables.has('cursorDiskKV')) chats = await survey.editor(path);
      else return null;
    } else if (isTranscript(path)) chats = await survey.transcript(path);
    else return null;
    const failure = survey.skipped.find((skipped) => skipped.failed && skipped.path === path);
    if (failure) throw new Unreadable(given, failure.reason);
    return mergeChats(chats, survey.folders, context.host, context.idPrefix);
  },
} satisfies Source;
