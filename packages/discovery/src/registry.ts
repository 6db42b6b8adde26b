import type { Reader, Source } from './source.ts';
import { claudeCode } from './sources/claude-code/index.ts';
import { cline } from './sources/cline/index.ts';
import { codex } from './sources/codex/index.ts';
import { copilot } from './sources/copilot/index.ts';
import { cursor } from './sources/cursor/index.ts';
import { gemini } from './sources/gemini/index.ts';
import { kilo } from './sources/kilo/index.ts';
import { opencode } from './sources/opencode/index.ts';
import { roo } from './sources/roo/index.ts';
import { jsonExport, replayFile } from './sources/stored/index.ts';
import { windsurf } from './sources/windsurf/index.ts';

export const SOURCES: Source[] = [claudeCode, cursor, codex, gemini, opencode, cline, roo, kilo, copilot, windsurf];

/** Readers that know a file by its opening bytes go first: the others look for lines, and a binary file has few. */
export const READERS: Reader[] = [...new Set([replayFile, jsonExport, cursor, ...SOURCES])];
