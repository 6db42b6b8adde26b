import { basename, dirname, join, resolve } from 'node:path';
import { fields, UserError } from '@vibe-replay/model';
import { isSqliteFile, LiveDatabase, settingsRoot, statOf } from '@vibe-replay/platform';
import type { Found, Source } from '../../kit/source.ts';
import { type Chat, IDENTITY, toChats } from './chat.ts';
import { isTranscript, rootsOf, storesIn, transcriptId, transcriptsIn, userFolderOf } from './locate.ts';
import { mergeChats } from './merge.ts';
import { Survey } from './survey.ts';

export const cursor = {
  name: IDENTITY.source,
  assistant: IDENTITY.assistant,
  aliases: [],
  hint: 'Set CURSOR_DB_PATH, CURSOR_CONFIG_DIR or CURSOR_DATA_DIR if its files are elsewhere.',
  promptHistory: async (host, cache) => (await import('./prompt-history.ts')).promptHistory(host, cache),
  resume: ({ id, path }) => (basename(path) === 'store.db' ? ['cursor-agent', '--resume', id] : null),
  sideFolders: (host) =>
    rootsOf(host)
      .editors.flatMap((path) => userFolderOf(path) ?? [])
      .map((user) => join(user, 'workspaceStorage')),
  ownFiles: {
    inHome: ['.cursor', '.cursor-server'],
    inXdg: ['cursor'],
    variables: ['CURSOR_CONFIG_DIR', 'CURSOR_DATA_DIR'],
    others: (host) => [join(settingsRoot(host), 'Cursor', 'User')],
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
    const { layers, guessed } = fields(memo);
    const chats = (toChats(layers) ?? []).map((chat) => ({ ...chat, path: mirrored(chat.path) }));
    if (!chats.length) throw new UserError(`The archived chat ${description.id} is damaged: it names no record.`);
    return (await import('./read.ts')).readChat(chats, { ...description, guessed: !!guessed }, host);
  },

  async find(context) {
    const { host, idPrefix, progress } = context;
    const survey = new Survey(context);
    const roots = rootsOf(host);
    const places: Found['places'] = [];
    let chats: Chat[] = [];
    const search = async (root: string, files: string[], read: (path: string) => Promise<Chat[]>): Promise<void> => {
      const found: Chat[] = [];
      progress.start('Finding Cursor chats', files.length);
      for (const path of files) {
        for (const chat of await read(path)) found.push(chat);
        progress.advance(1);
      }
      chats = chats.concat(found);
      places.push({
        path: root,
        exists: statOf(root) !== null,
        sessions: found.filter((chat) => !chat.isChild && !chat.isHollow).length,
      });
    };
    const wanted = (id: string): boolean => id.toLowerCase().startsWith(idPrefix);
    for (const root of roots.editors) await search(root, [root], (path) => survey.editor(path));
    for (const root of roots.stores) {
      await search(
        root,
        storesIn(root, survey.onUnreadable).filter((path) => wanted(basename(dirname(path)))),
        (path) => survey.store(path),
      );
    }
    for (const root of roots.projects) {
      await search(
        root,
        transcriptsIn(root, survey.onUnreadable).filter((path) => wanted(transcriptId(path))),
        (path) => survey.transcript(path),
      );
    }
    if (host.env.CURSOR_DB_PATH && !places[0]?.exists)
      survey.onUnreadable(roots.editors[0] ?? '', 'CURSOR_DB_PATH names a file that does not exist');
    return { listings: mergeChats(chats, survey.folders, host, idPrefix), places, skipped: survey.skipped };
  },

  async open(given, context) {
    const path = resolve(given);
    const survey = new Survey(context);
    let chats: Chat[];
    if (isSqliteFile(path) || /\.vscdb$|^store\.db$/.test(basename(path))) {
      const tables = await LiveDatabase.use(path, context.host.platform, (database) => database.tables());
      if (tables.has('blobs') && tables.has('meta')) chats = await survey.store(path);
      else if (tables.has('ItemTable') || tables.has('cursorDiskKV')) chats = await survey.editor(path);
      else return null;
    } else if (isTranscript(path)) chats = await survey.transcript(path);
    else return null;
    const failure = survey.skipped.find((skipped) => skipped.failed && skipped.path === path);
    if (failure) throw new UserError(`Cannot read ${given}: ${failure.reason}.`);
    return mergeChats(chats, survey.folders, context.host, context.idPrefix);
  },
} satisfies Source;
