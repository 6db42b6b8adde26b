export * from '../../archive/src/read/copies.ts';
export * from '../../archive/src/entry.ts';
export * from '../../archive/src/read/find.ts';
export * from '../../archive/src/locate.ts';
export {
  claudeFolder,
  cleanupDays,
  projectsFolder,
  relocatedFiles,
  transcriptPath,
} from './assistants/claude-code/locate.ts';
export { type AiShare, cursorAiShares } from './assistants/cursor/ai-share.ts';
export { SOURCES } from './assistants/registry.ts';
export { isEncrypted, isJsonExport, isReplayFile, mayHaveComments } from './assistants/stored/index.ts';
export * from '../../catalogue/src/catalogue.ts';
export * from './listing/filters.ts';
export { noteOrigins, outdatedNotes, readNote } from './listing/origins.ts';
export { parsePeriod } from './listing/periods.ts';
export { findLoosePrompts } from './listing/prompt-history.ts';
export * from './config/config.ts';
export { descriptionOf } from './kit/file-source.ts';
export { isAbsolute } from './kit/places.ts';
export * from './kit/source.ts';
