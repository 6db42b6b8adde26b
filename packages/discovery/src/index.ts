export * from './catalogue.ts';
export * from './config.ts';
export { causeOf, decode, entriesOf, readHead, readSideJson, readText, stampOf, statOf } from './files.ts';
export { folderFromEnv, type Host, ownFiles } from './host.ts';
export { readRecords } from './jsonl.ts';
export { SOURCES } from './registry.ts';
export * from './source.ts';
export { claudeFolder, projectsFolder, transcriptPath } from './sources/claude-code/locate.ts';
export { isEncrypted, isReplayFile, mayHaveComments } from './sources/stored/index.ts';
