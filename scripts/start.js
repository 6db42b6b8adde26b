import { build } from './checkout.js';

build();
// npm moves to the package's folder. Paths on the command line mean the one that the user was in.
process.chdir(process.env.INIT_CWD ?? '.');
await import('../dist/vibe-replay.cjs');
