import { type Fields, fields } from '@vibe-replay/model';
import { filesBelow, findEarlyRecord, isFile, type OnUnreadable } from '@vibe-replay/platform';

export const isHeader = ({ type, id, cwd }: Fields): boolean =>
  type === 'session' && typeof id === 'string' && typeof cwd === 'string';

/** Gives away a file whose first line is lost. */
const isReply = ({ type, message }: Fields): boolean =>
  type === 'message' && typeof fields(message).stopReason === 'string' && typeof fields(message).api === 'string';

export const mainFilesIn = (root: string, onUnreadable: OnUnreadable): string[] =>
  filesBelow(root, onUnreadable).filter((path) => path.endsWith('.jsonl'));

export const filesOf = (main: string): string[] => [main];

export const recognise = (path: string): string | null =>
  isFile(path) && findEarlyRecord(path, (record) => isHeader(record) || isReply(record)) ? path : null;
