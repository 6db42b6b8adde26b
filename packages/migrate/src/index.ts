export * from './chats.ts';
export * from './install.ts';
export type { Item, Result } from './item.ts';
export * from './manifest.ts';
export * from './plans.ts';
export * from './undo.ts';
