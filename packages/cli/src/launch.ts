import module from 'node:module';

// Node 22.8 and later keep what they compile, apart for each version of Node. A cache that cannot be used is skipped.
(module as { enableCompileCache?: () => void }).enableCompileCache?.();

module.createRequire(__filename)(process.argv[2] === '--history-worker' ? './worker.cjs' : './main.cjs');
