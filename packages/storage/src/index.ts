export * from './atomic.ts';
export * from './data-file.ts';
export * from './hash.ts';
export * from './lock.ts';
export * from './temporary.ts';
