import { basename, dirname, join } from 'node:path';
import { fields, strings } from '@vibe-replay/model';
import {
  databaseStamp,
  digest,
  entriesOf,
  isFolder,
  LiveDatabase,
  reasonOf,
  stampOf,
  statOf,
} from '@vibe-replay/platform';
import type { Place } from '../../kit/places.ts';
import { noteFailures, type SearchContext, type Skipped } from '../../kit/source.ts';
import { type Chat, toChats } from './chat.ts';
import type { Workspace } from './editor/workspaces.ts';
import { metaFileOf, projectFolderOf, subagentTranscripts, userFolderOf, workspaceDatabase } from './locate.ts';

/** Gathers the chats of each layer, through the cache. A file that cannot be read costs only itself. */
export class Survey {
  readonly skipped: Skipped[] = [];
  /** Every folder that the editor has had open. */
  readonly folders: Place[] = [];

  constructor(private readonly context: SearchContext) {}

  readonly onUnreadable = noteFailures(this.skipped);

  private async contained<Item>(path: string, read: () => Promise<Item[]>): Promise<Item[]> {
    try {
      return await read();
    } catch (error) {
      this.onUnreadable(path, reasonOf(error));
      return [];
    }
  }

  private use<Result>(path: string, work: (database: LiveDatabase) => Result): Promise<Result> {
    return LiveDatabase.use(path, this.context.host.platform, work);
  }

  private single(
    path: string,
    stamp: () => string,
    describe: () => Chat | null | Promise<Chat | null>,
  ): Promise<Chat[]> {
    const { cache } = this.context;
    return this.contained(path, async () => {
      const current = stamp();
      const chats =
        toChats(cache.get(path, 'cursor', current)) ??
        cache.set(path, 'cursor', current, [(await describe()) ?? []].flat());
      if (chats.every((chat) => chat.isHollow))
        this.skipped.push({ path, reason: 'holds no conversation', failed: false });
      return chats;
    });
  }

  /** A transcript's chat. If it has none or cannot be read, those of its sub-agents. */
  async transcript(path: string): Promise<Chat[]> {
    const chats = await this.single(
      path,
      () => [path, dirname(path), join(projectFolderOf(path) ?? '', '.workspace-trusted')].map(stampOf).join(' '),
      async () => (await import('./agent/transcript.ts')).describeTranscript(path),
    );
    if (!chats.length) for (const child of subagentTranscripts(path)) chats.push(...(await this.transcript(child)));
    return chats;
  }

  store(path: string): Promise<Chat[]> {
    const describe = async (): Promise<Chat | null> => {
      const { describeStore } = await import('./agent/store.ts');
      return this.use(path, (database) =>
        database.tables().has('blobs') ? database.read(() => describeStore(database)) : null,
      );
    };
    return this.single(path, () => `${databaseStamp(path)} ${stampOf(metaFileOf(path))}`, describe);
  }

  /** The prompts of a store or transcript, each as its time and a hash of its text. None if it cannot be read. */
  promptsOf = async ({ layer, path }: Chat): Promise<string[]> => {
    const { cache } = this.context;
    const stamp = layer === 'store' ? databaseStamp(path) : stampOf(path);
    const known = cache.get(path, 'cursor-prompts', stamp);
    if (known) return strings(known);
    return this.contained(path, async () => {
      const { promptIn } = await import('./agent/messages.ts');
      const messages =
        layer === 'store'
          ? await this.use(path, (await import('./agent/store.ts')).storeMessages)
          : (await import('./agent/transcript.ts')).transcriptMessages(path);
      const prompts = messages.flatMap((message) => promptIn(message) ?? []);
      const keys = prompts.map(({ time, text }) => `${time} ${digest('sha1', text, 'base64')}`);
      return cache.set(path, 'cursor-prompts', stamp, keys);
    });
  };

  /** A workspace's old chats. What it says of newer ones goes into `workspaces`. */
  workspace(path: string, workspaces: Workspace[]): Promise<Chat[]> {
    const { cache } = this.context;
    return this.contained(path, async () => {
      const { describeWorkspace, workspaceAt } = await import('./editor/workspaces.ts');
      const workspace = workspaceAt(dirname(path), []);
      workspaces.push(workspace);
      this.folders.push(...workspace.folders);
      if (!statOf(path)) return [];
      const stamp = databaseStamp(path);
      const contents = fields(
        cache.get(path, 'cursor-workspace', stamp) ??
          cache.set(path, 'cursor-workspace', stamp, await this.use(path, describeWorkspace)),
      );
      workspace.chatIds = strings(contents.chatIds);
      if (contents.promptsOnly)
        this.skipped.push({ path, reason: 'holds only a history of prompts, with no replies', failed: false });
      return toChats(contents.chats) ?? [];
    });
  }

  /** A global database, with the workspaces beside it if it is still in its place. */
  async editor(path: string): Promise<Chat[]> {
    const { cache, idPrefix, progress } = this.context;
    const userFolder = basename(dirname(path)) === 'globalStorage' ? userFolderOf(path) : null;
    const storages = userFolder
      ? entriesOf(join(userFolder, 'workspaceStorage'), this.onUnreadable).filter(isFolder)
      : [];
    const workspaces: Workspace[] = [];
    const old: Chat[][] = [];
    if (storages.length) progress.start('Finding Cursor workspaces', storages.length);
    // A database that was given by itself may be a workspace's.
    for (const each of userFolder ? storages.map(workspaceDatabase) : [path]) {
      old.push(await this.workspace(each, workspaces));
      progress.advance(1);
    }
    if (!statOf(path) || this.skipped.some((each) => each.path === path && each.failed)) return old.flat();
    const current = await this.contained(path, async () => {
      const stamp = `${databaseStamp(path)} ${digest('sha1', JSON.stringify(workspaces), 'base64')}`;
      const known = toChats(cache.get(path, 'cursor', stamp));
      if (known) return known;
      const { describeEditor } = await import('./editor/describe.ts');
      const chats = await this.use(path, (database) => describeEditor(database, workspaces, idPrefix, progress));
      return idPrefix ? chats : cache.set(path, 'cursor', stamp, chats);
    });
    return [...current, ...old.flat()];
  }
}
