export * from './archive/copies.ts';
export * from './archive/entry.ts';
export * from './archive/find.ts';
export * from './archive/locate.ts';
export * from './catalogue.ts';
export * from './config.ts';
export { descriptionOf } from './file-source.ts';
export {
  causeOf,
  decode,
  entriesOf,
  readHead,
  readSideJson,
  readText,
  refuseOversized,
  stampOf,
  statOf,
} from './files.ts';
export * from './filters.ts';
export { askGit } from './git.ts';
export { expandHome, folderFromEnv, type Host, ownFiles, settingsRoot } from './host.ts';
export { readRecords } from './jsonl.ts';
export { noteOrigins, outdatedNotes, readNote } from './origins.ts';
export { parseAheadWith } from './parse-ahead.ts';
export { parsePeriod } from './periods.ts';
export { isAbsolute } from './places.ts';
export { isRunning } from './processes.ts';
export { findLoosePrompts } from './prompt-history.ts';
export { SOURCES } from './registry.ts';
export * from './rename.ts';
export * from './source.ts';
export {
  claudeFolder,
  cleanupDays,
  projectsFolder,
  relocatedFiles,
  transcriptPath,
} from './sources/claude-code/locate.ts';
export { type AiShare, cursorAiShares } from './sources/cursor/ai-share.ts';
export { isEncrypted, isJsonExport, isReplayFile, mayHaveComments } from './sources/stored/index.ts';
export { LiveDatabase, newDatabase, type Query } from './sqlite/database.ts';
