import { HEAD_BYTES, META, metaIn, opensReplay } from '@vibe-replay/replay-file';
import { decode, readHead } from '../../files.ts';
import type { Reader } from '../../source.ts';

const head = (path: string): string => decode(readHead(path, HEAD_BYTES));

export const isReplayFile = (path: string): boolean => opensReplay(head(path));

export const isEncrypted = (path: string): boolean => metaIn(head(path), META.lock) !== null;

/** Whether a replay holds what no session can give again. An encrypted one does not tell. */
export const mayHaveComments = (path: string): boolean =>
  isEncrypted(path) || metaIn(head(path), META.comments) !== null;

/** An assistant's own records have a version too, but it is a string. */
const isJsonExport = (path: string): boolean =>
  /^\s*\{\s*"(?:version":\s*\d+,\s*"id|assistant":\s*"[^"]*",\s*"branch)":/.test(head(path));

// Checking a stored session needs the schema library, which other commands need not load.
export const replayFile: Reader = {
  open: async (path, { host }) => (isReplayFile(path) ? (await import('./read.ts')).openReplay(path, host) : null),
};

export const jsonExport: Reader = {
  open: async (path) => (isJsonExport(path) ? (await import('./read.ts')).openJson(path) : null),
};
