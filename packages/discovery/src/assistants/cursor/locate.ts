import { basename, dirname, join } from 'node:path';
import { isFields } from '@vibe-replay/model';
import {
  decode,
  entriesOf,
  findEarlyRecord,
  folderFromEnv,
  type Host,
  inHome,
  isFile,
  type OnUnreadable,
  pathsOf,
  readHead,
  settingsRoot,
  statOf,
  xdgFolder,
} from '@vibe-replay/platform';

export interface Roots {
  /** The editor's global databases. */
  editors: string[];
  /** Folders of the CLI's chats. */
  stores: string[];
  /** Folders of projects, which hold the transcripts of both. */
  projects: string[];
}

/** From WSL the editor's files are on the Windows side, under a name that need not be the Linux login. */
function windowsHomes(host: Host, mount: string): string[] {
  return host.env.WSL_DISTRO_NAME
    ? entriesOf(mount).filter((home) => statOf(join(home, '.cursor')) ?? statOf(join(home, 'AppData/Roaming/Cursor')))
    : [];
}

export const dataFolder = (host: Host): string => folderFromEnv(host, 'CURSOR_DATA_DIR') ?? inHome(host, '.cursor');

export function rootsOf(host: Host, windowsUsers = '/mnt/c/Users'): Roots {
  const { join } = pathsOf(host);

  const others = windowsHomes(host, windowsUsers);
  const database = (...folder: string[]): string => join(...folder, 'User', 'globalStorage', 'state.vscdb');
  // A root can be a folder that was given to the editor as `--user-data-dir`.
  const unusual = [database(host.home, '.cursor-server', 'data'), database(host.home)];
  const named = folderFromEnv(host, 'CURSOR_DB_PATH');
  const config = folderFromEnv(host, 'CURSOR_CONFIG_DIR');
  // Both default folders occur, the lower-case one on macOS too.
  const configs = config
    ? [config]
    : [
        join(host.home, '.cursor'),
        join(xdgFolder(host, 'CONFIG'), 'cursor'),
        ...others.map((home) => join(home, '.cursor')),
      ];
  return {
    editors: named
      ? [named]
      : [
          database(settingsRoot(host), 'Cursor'),
          ...others.map((home) => database(home, 'AppData', 'Roaming', 'Cursor')),
          ...unusual.filter((path) => statOf(path)),
        ],
    stores: configs.flatMap((folder) => [join(folder, 'chats'), join(folder, 'acp-sessions')]),
    projects: [dataFolder(host), ...others.map((home) => join(home, '.cursor'))].map((folder) =>
      join(folder, 'projects'),
    ),
  };
}

/** The editor's `User` folder, for a database that is still in its place there. */
export function userFolderOf(database: string): string | null {
  const folder = dirname(database);
  if (basename(folder) === 'globalStorage') return dirname(folder);
  return basename(dirname(folder)) === 'workspaceStorage' ? dirname(dirname(folder)) : null;
}

const storesAmong = (folders: string[]): string[] =>
  folders.map((folder) => join(folder, 'store.db')).filter((path) => statOf(path));

/** `chats/<md5 of the project>/<id>/store.db`, and `acp-sessions/<id>/store.db`. */
export function storesIn(root: string, onUnreadable: OnUnreadable): string[] {
  const folders = entriesOf(root, onUnreadable);
  const chats = basename(root) === 'chats' ? folders.flatMap((folder) => entriesOf(folder, onUnreadable)) : folders;
  return storesAmong(chats);
}

/** The stores that may be this one's parent or sub-agents. */
export const storesBeside = (store: string): string[] => storesAmong(entriesOf(dirname(dirname(store))));

/** The SDK's are in `<slug>/sdk-agent-store/<hash>/agents/<hash>/store.db`, which does not tell their ids. */
export function sdkStoresIn(projects: string, onUnreadable: OnUnreadable): string[] {
  return entriesOf(projects)
    .map((project) => join(project, 'sdk-agent-store'))
    .filter((folder) => statOf(folder))
    .flatMap((folder) => entriesOf(folder, onUnreadable))
    .flatMap((folder) => storesIn(join(folder, 'agents'), onUnreadable));
}

export const isSdkStore = (path: string): boolean => /[\\/]sdk-agent-store[\\/]/.test(path);

const TRANSCRIPT = /\.(?:jsonl|txt)$/;

export const transcriptId = (path: string): string => basename(path).replace(TRANSCRIPT, '');

/** The transcripts in a chat's folder. Where the chat has none, those of its sub-agents stand alone. */
function transcriptsOfFolder(folder: string): string[] {
  const named = (stem: string): string[] => [`${stem}.jsonl`, `${stem}.txt`].filter((path) => isFile(path));
  const own = named(join(folder, basename(folder)));
  return own.length || named(folder).length ? own : subagentTranscripts(`${folder}.jsonl`);
}

/** `<slug>/agent-transcripts/` holds `<id>.txt`, `<id>.jsonl` and `<id>/<id>.jsonl`. Without a workspace there is no slug. */
export function transcriptsIn(root: string, onUnreadable: OnUnreadable): string[] {
  return [root, ...entriesOf(root, onUnreadable)]
    .flatMap((project) => entriesOf(join(project, 'agent-transcripts'), onUnreadable))
    .flatMap((path) => (TRANSCRIPT.test(path) ? [path].filter((file) => isFile(file)) : transcriptsOfFolder(path)));
}

export const isSubagentTranscript = (path: string): boolean => basename(dirname(path)) === 'subagents';

/** The `<slug>` folder above a transcript that is still in its place. */
export function projectFolderOf(transcript: string): string | null {
  const folder = dirname(isSubagentTranscript(transcript) ? dirname(transcript) : transcript);
  const transcripts = [folder, dirname(folder)].find((each) => basename(each) === 'agent-transcripts');
  if (!transcripts) return null;
  const project = dirname(transcripts);
  const hasNoSlug = basename(project) === 'projects' && basename(dirname(project)) !== 'projects';
  return hasNoSlug ? null : project;
}

export function subagentTranscripts(transcript: string): string[] {
  const id = transcriptId(transcript);
  const folder = basename(dirname(transcript)) === id ? dirname(transcript) : join(dirname(transcript), id);
  // Every search asks this of every transcript, and a failed listing costs far more than a look.
  return (statOf(join(folder, 'subagents')) ? entriesOf(join(folder, 'subagents')) : []).filter((path) =>
    TRANSCRIPT.test(path),
  );
}

export const isText = (path: string): boolean => /^\s*user:\r?\n/.test(decode(readHead(path, 64)));

export function isTranscript(path: string): boolean {
  if (isText(path)) return true;
  const first = findEarlyRecord(path, (record) => isFields(record.message));
  return !!first && !('type' in first) && (first.role === 'user' || first.role === 'assistant');
}

export const metaFileOf = (store: string): string => join(dirname(store), 'meta.json');

export const workspaceDatabase = (storage: string): string => join(storage, 'state.vscdb');
