import { defineConfig, type UserConfig } from 'vite';
import { viteSingleFile } from 'vite-plugin-singlefile';

const viewer: UserConfig = {
  root: 'templates',
  plugins: [viteSingleFile()],
  resolve: { alias: { react: 'preact/compat', 'react-dom': 'preact/compat' } },
  build: {
    outDir: '../dist',
    modulePreload: false,
    license: { fileName: 'licenses/viewer.md' },
    rolldownOptions: {
      input: 'templates/viewer.html',
      output: { format: 'iife' },
      checks: { moduleLevelDirective: false },
    },
  },
};

const cli: UserConfig = {
  ssr: { noExternal: true },
  build: {
    ssr: true,
    target: 'node20.19',
    license: { fileName: 'licenses/cli.md' },
    rolldownOptions: {
      input: { 'vibe-replay': 'packages/cli/src/main.ts' },
      checks: { ineffectiveChunkOptimization: false },
      output: {
        // Node starts CommonJS sooner: a module's imports of built-ins load all that they could export.
        format: 'cjs',
        dynamicImportInCjs: false,
        entryFileNames: '[name].cjs',
        // Flat, so that every chunk finds the viewer beside it.
        chunkFileNames: '[name]-[hash].cjs',
        banner: ({ isEntry }) => (isEntry ? '#!/usr/bin/env node' : ''),
      },
    },
  },
};

export default defineConfig(({ mode }) => {
  const config = mode === 'viewer' ? viewer : cli;
  return { ...config, logLevel: 'warn', build: { ...config.build, emptyOutDir: false } };
});
