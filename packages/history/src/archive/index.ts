export * from './restore.ts';
export * from './status.ts';
export * from './write.ts';
