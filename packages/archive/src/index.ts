export * from './restore.ts';
export * from './status.ts';
export * from './keep/verify.ts';
export * from './keep/write.ts';
