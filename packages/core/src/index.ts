export { type Loaded, load, loadAll, type PrepareOptions, prepare, secretsIn } from './prepare.ts';
export { toSelection } from './selection.ts';
