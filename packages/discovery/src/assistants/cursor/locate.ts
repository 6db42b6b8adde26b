import { basename, dirname, join } from 'node:path';
import { isFields } from '@vibe-replay/model';
import {
  decode,
  entriesOf,
  findEarlyRecord,
  folderFromEnv,
  type Host,
  isFile,
  type OnUnreadable,
  pathsOf,
  readHead,
  settingsRoot,
  statOf,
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

export function rootsOf(host: Host, windowsUsers = '/mnt/c/Users'): Roots {
  const { join } = pathsOf(host);
  const fromEnv = (name: string): string[] => [folderFromEnv(host, name) ?? []].flat();
  const others = windowsHomes(host, windowsUsers);
  const database = (...folder: string[]): string => join(...folder, 'User', 'globalStorage', 'state.vscdb');
  const onServer = database(host.home, '.cursor-server', 'data');
  const [named] = fromEnv('CURSOR_DB_PATH');
  const [config] = fromEnv('CURSOR_CONFIG_DIR');
  // Both default folders occur, the lower-case one on macOS too.
  const configs = config
    ? [config]
    : [
        join(host.home, '.cursor'),
        join(fromEnv('XDG_CONFIG_HOME')[0] ?? join(host.home, '.config'), 'cursor'),
        ...others.map((home) => join(home, '.cursor')),
      ];
  return {
    editors: named
      ? [named]
      : [
          database(settingsRoot(host), 'Cursor'),
          ...others.map((home) => database(home, 'AppData', 'Roaming', 'Cursor')),
          ...(statOf(onServer) ? [onServer] : []),
        ],
    stores: configs.flatMap((folder) => [join(folder, 'chats'), join(folder, 'acp-sessions')]),
    projects: [
      fromEnv('CURSOR_DATA_DIR')[0] ?? join(host.home, '.cursor'),
      ...others.map((home) => join(home, '.cursor')),
    ].map((folder) => join(folder, 'projects')),
  };
}

/** The editor's `User` folder, for a database that is still in its place there. */
export function userFolderOf(database: string): string | null {
  const folder = dirname(database);
  if (basename(folder) === 'globalStorage') return dirname(folder);
  return basename(dirname(folder)) === 'workspaceStorage' ? dirname(dirname(folder)) : null;
}

/** `chats/<md5 of the project>/<id>/store.db`, and `acp-sessions/<id>/store.db`. */
export function storesIn(root: string, onUnreadable: OnUnreadable): string[] {
  const folders = entriesOf(root, onUnreadable);
  const chats = basename(root) === 'chats' ? folders.flatMap((folder) => entriesOf(folder, onUnreadable)) : folders;
  return chats.map((folder) => join(folder, 'store.db')).filter((path) => statOf(path));
}

const TRANSCRIPT = /\.(?:jsonl|txt)$/;

export const transcriptId = (path: string): string => basename(path).replace(TRANSCRIPT, '');

/** `<slug>/agent-transcripts/` holds `<id>.txt`, `<id>.jsonl` and `<id>/<id>.jsonl`. */
export function transcriptsIn(root: string, onUnreadable: OnUnreadable): string[] {
  return entriesOf(root, onUnreadable)
    .flatMap((project) => entriesOf(join(project, 'agent-transcripts'), onUnreadable))
    .flatMap((path) =>
      TRANSCRIPT.test(path)
        ? [path]
        : ['jsonl', 'txt'].map((extension) => join(path, `${basename(path)}.${extension}`)),
    )
    .filter((path) => isFile(path));
}

/** The `<slug>` folder above a transcript that is still in its place. */
export function projectFolderOf(transcript: string): string | null {
  const folders = [dirname(transcript), dirname(dirname(transcript))];
  const transcripts = folders.find((folder) => basename(folder) === 'agent-transcripts');
  return transcripts ? dirname(transcripts) : null;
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
