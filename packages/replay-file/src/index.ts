export * from './format.ts';
export { languageOfFence, languageOfPath } from './languages.ts';
export type { Viewer } from './page.ts';
export { type WriterTools, writeReplay } from './write.ts';
