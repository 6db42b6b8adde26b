export { type Loaded, load, loadAll, type PrepareOptions, prepare } from './prepare.ts';
export { toSelection } from './selection.ts';
