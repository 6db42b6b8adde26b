export * from './catalogue.ts';
export * from './config.ts';
export { causeOf, decode, readHead, statOf } from './files.ts';
export { type Host, ownFiles } from './host.ts';
export { SOURCES } from './registry.ts';
export * from './source.ts';
export { isEncrypted, isReplayFile, mayHaveComments } from './sources/stored/index.ts';
