export * from './restore.ts';
export * from './status.ts';
export * from './verify.ts';
export * from './write.ts';
