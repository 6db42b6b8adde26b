export * from './add.ts';
export type { Commit } from './commit-log.ts';
export * from './json.ts';
export type { Link } from './linker.ts';
export * from './manual.ts';
export * from './recent.ts';
export { NoRepository, Repository, realPlace } from './repository.ts';
export * from './target.ts';
export * from './why.ts';
