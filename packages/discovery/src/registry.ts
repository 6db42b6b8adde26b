import type { Reader, Source } from './source.ts';
import { claudeCode } from './sources/claude-code/index.ts';
import { jsonExport, replayFile } from './sources/stored/index.ts';

export const SOURCES: Source[] = [claudeCode];

/** Our own files go first: they are told by their opening bytes, and one can be a single huge line. */
export const READERS: Reader[] = [replayFile, jsonExport, ...SOURCES];
