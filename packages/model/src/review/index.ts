export * from './origins.ts';
export * from './overview.ts';
export * from './scope.ts';
export * from './tasks.ts';
export * from './types.ts';
export * from './wording.ts';
