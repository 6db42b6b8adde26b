import type { Reader, Source } from '../kit/source.ts';
import { sourceWithShellActions, withShellActions } from '../shell/loading.ts';
import { claudeCode } from './claude-code/index.ts';
import { cowork } from './claude-cowork/index.ts';
import { cline } from './cline/index.ts';
import { codex } from './codex/index.ts';
import { copilot } from './copilot/index.ts';
import { copilotCli } from './copilot-cli/index.ts';
import { cursor } from './cursor/index.ts';
import { gemini } from './gemini/index.ts';
import { kilo } from './kilo/index.ts';
import { opencode } from './opencode/index.ts';
import { pi } from './pi/index.ts';
import { roo } from './roo/index.ts';
import { jsonExport, replayFile } from './stored/index.ts';
import { windsurf } from './windsurf/index.ts';

export const SOURCES: Source[] = [
  claudeCode,
  cursor,
  codex,
  gemini,
  opencode,
  cline,
  roo,
  kilo,
  copilot,
  copilotCli,
  windsurf,
  cowork,
  pi,
].map(sourceWithShellActions);

/** The assistants that a session can be handed to, as `export --install --to` names them. The first is the default. */
export const TARGETS: { id: string; name: string }[] = SOURCES.flatMap(({ name, assistant, writer }) =>
  writer ? { id: name, name: assistant } : [],
);

/** Readers that know a file by its opening bytes go first: the others look for lines, and a binary file has few. */
export const READERS: Reader[] = [
  ...[replayFile, jsonExport].map(withShellActions),
  ...new Set([...SOURCES.filter(({ name }) => name === cursor.name), ...SOURCES]),
];
