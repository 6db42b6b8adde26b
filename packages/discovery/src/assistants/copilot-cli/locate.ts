import { basename, dirname, join, parse } from 'node:path';
import { type Fields, isFields } from '@vibe-replay/model';
import { entriesOf, findEarlyRecord, isFile, type OnUnreadable } from '@vibe-replay/platform';

const LOG = 'events.jsonl';

export const isEvent = ({ type, id, data }: Fields): boolean =>
  typeof type === 'string' && typeof id === 'string' && isFields(data);

const isTelling = (record: Fields): boolean =>
  isEvent(record) && ['session.start', 'user.message', 'assistant.message'].some((type) => type === record.type);

/** A session is `ID/events.jsonl` or, from early clients, `ID.jsonl`. */
export const mainFilesIn = (root: string, onUnreadable: OnUnreadable): string[] =>
  entriesOf(root, onUnreadable).flatMap((path) =>
    path.endsWith('.jsonl') ? [path] : entriesOf(path, onUnreadable).filter((file) => basename(file) === LOG),
  );

export const idInPath = (main: string): string => (basename(main) === LOG ? basename(dirname(main)) : parse(main).name);

/** The file that has the session's title. */
export const workspaceFileOf = (main: string): string | undefined =>
  basename(main) === LOG ? join(dirname(main), 'workspace.yaml') : undefined;

export const filesOf = (main: string): string[] => [main, workspaceFileOf(main) ?? []].flat();

export const recognise = (path: string): string | null =>
  isFile(path) && findEarlyRecord(path, isTelling) ? path : null;
