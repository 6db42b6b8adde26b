import { SIGNATURE } from '@vibe-replay/replay-file';
import { decode, readHead } from '../../files.ts';
import type { Reader } from '../../source.ts';

const head = (path: string): string => decode(readHead(path, 4096));

export const isReplayFile = (path: string): boolean =>
  /^\s*<!doctype html/i.test(head(path)) && head(path).includes(SIGNATURE);

/** An assistant's own records have a version too, but it is a string. */
const isJsonExport = (path: string): boolean =>
  /^\s*\{\s*"(?:version":\s*\d+,\s*"id|assistant":\s*"[^"]*",\s*"branch)":/.test(head(path));

// Checking a stored session needs the schema library, which other commands need not load.
export const replayFile: Reader = {
  open: async (path) => (isReplayFile(path) ? (await import('./read.ts')).openReplay(path) : null),
};

export const jsonExport: Reader = {
  open: async (path) => (isJsonExport(path) ? (await import('./read.ts')).openJson(path) : null),
};
