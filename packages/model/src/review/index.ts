export * from './origins.ts';
export * from './overview.ts';
export * from './scope.ts';
export * from './types.ts';
export * from './wording.ts';
