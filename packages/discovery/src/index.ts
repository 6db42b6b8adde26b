export { claudeCode } from './assistants/claude-code/index.ts';
export { claudeFolder, projectsFolder } from './assistants/claude-code/locate.ts';
export { cursor } from './assistants/cursor/index.ts';
export { READERS, SOURCES, TARGETS } from './assistants/registry.ts';
export {
  isEncrypted,
  isJsonExport,
  isReplayFile,
  isReviewFile,
  mayHaveComments,
  openReview,
} from './assistants/stored/index.ts';
export * from './config/config.ts';
export type * from './kit/abilities.ts';
export { descriptionOf } from './kit/file-source.ts';
export { isAbsolute } from './kit/places.ts';
export * from './kit/source.ts';
export { Cache } from './listing/cache.ts';
export * from './listing/context.ts';
export * from './listing/filters.ts';
export * from './listing/open.ts';
export { noteOrigins, outdatedNotes, readNote } from './listing/origins.ts';
export { parsePeriod } from './listing/periods.ts';
export { findLoosePrompts } from './listing/prompt-history.ts';
export * from './listing/roots.ts';
export { understood } from './shell/loading.ts';
