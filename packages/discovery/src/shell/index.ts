export { isEveryday } from './actions.ts';
export type { Program, Script } from './parse/program.ts';
export { isUnsandboxed, scriptOf } from './session.ts';
