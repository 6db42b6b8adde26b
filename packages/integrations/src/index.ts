export * from './assistant-hooks.ts';
export * from './background/last-run.ts';
export * from './git-hook.ts';
export * from './integration.ts';
export { refuseTemporary, throughUpgrades } from './launcher.ts';
export * from './mcp-entry.ts';
