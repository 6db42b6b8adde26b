export * from './archive/copies.ts';
export * from './archive/entry.ts';
export * from './archive/find.ts';
export * from './archive/locate.ts';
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
export * from './catalogue/catalogue.ts';
export * from './catalogue/filters.ts';
export { noteOrigins, outdatedNotes, readNote } from './catalogue/origins.ts';
export { parsePeriod } from './catalogue/periods.ts';
export { findLoosePrompts } from './catalogue/prompt-history.ts';
export * from './config/config.ts';
export { descriptionOf } from './kit/file-source.ts';
export { isAbsolute } from './kit/places.ts';
export * from './kit/source.ts';
