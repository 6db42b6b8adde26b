import { isAbsolute, relative } from 'node:path';
import { gzipSync } from 'node:zlib';
import { build, defineConfig, normalizePath, type Plugin, type UserConfig } from 'vite';
import { viteSingleFile } from 'vite-plugin-singlefile';

/** `import code from './x.ts?gzipped-worker'` gives a worker's bundle, gzipped, in base64. */
function gzippedWorkers(): Plugin {
  return {
    name: 'gzipped-workers',
    enforce: 'pre',
    async load(id) {
      const [entry = '', query] = id.split('?');
      if (query !== 'gzipped-worker') return null;
      const lib = { entry, name: 'worker', formats: ['iife' as const] };
      const built = await build({ configFile: false, logLevel: 'warn', build: { write: false, lib } });
      const code = [built].flat().flatMap((each) => ('output' in each ? each.output[0].code : []))[0] ?? '';
      return `export default ${JSON.stringify(gzipSync(code, { level: 9 }).toString('base64'))}`;
    },
  };
}

/** One of the pages in templates/, with its script and styles inlined. */
const page = (name: string): UserConfig => ({
  root: 'templates',
  plugins: [gzippedWorkers(), viteSingleFile()],
  // The same elements as the automatic runtime makes, without a `children` key in each call.
  oxc: {
    jsx: { runtime: 'classic', pragma: '_h', pragmaFrag: '_Fragment' },
    jsxInject: "import { h as _h, Fragment as _Fragment } from 'preact'",
  },
  resolve: { alias: { react: 'preact/compat', 'react-dom': 'preact/compat' } },
  build: {
    outDir: '../dist',
    modulePreload: false,
    license: { fileName: `licenses/${name}.md` },
    rolldownOptions: {
      input: `templates/${name}.html`,
      output: { format: 'iife' },
      checks: { moduleLevelDirective: false },
    },
  },
});

const cli: UserConfig = {
  ssr: { noExternal: true },
  build: {
    ssr: true,
    target: 'node20.19',
    license: { fileName: 'licenses/cli.md' },
    rolldownOptions: {
      input: {
        'vibe-replay': 'packages/cli/src/launch.ts',
        main: 'packages/cli/src/main.ts',
        worker: 'packages/history/src/reading/worker.ts',
      },
      checks: { ineffectiveChunkOptimization: false },
      output: {
        // Node starts CommonJS sooner: a module's imports of built-ins load all that they could export.
        format: 'cjs',
        dynamicImportInCjs: false,
        // Node reads all of a chunk before it runs any. Functions keep their names, for stack traces.
        minify: {
          mangle: { toplevel: true, keepNames: true },
          compress: { keepNames: { function: true, class: true } },
        },
        comments: { jsdoc: false },
        // Left alone, the way to a replay is sixty chunks, and each call between two goes through a getter.
        // Each group is needed by fewer commands than the one before. The schema is in none, because it brings Zod.
        codeSplitting: {
          groups: [
            { name: 'basics', test: /packages.model.src.(?:session.errors|text.text)\.ts$/ },
            {
              name: 'catalogue',
              test: /packages.(?:catalogue.src.catalogue\.ts|model.src.(?:text|session.(?!schema|export-schema|builder)))/,
            },
            { name: 'history', test: /packages.history.src.(?:library|commands|search.(?:search|turn-lines))\.ts$/ },
            { name: 'model', test: /packages.model.src.(?:changes|checks|cost|story|tasks|session.builder)/ },
            { name: 'sharing', test: /packages.(?:privacy.src.(?!review)|export.src.index\.ts)/ },
          ],
        },
        entryFileNames: '[name].cjs',
        // Flat, so that every chunk finds the viewer beside it.
        chunkFileNames: '[name]-[hash].cjs',
        banner: ({ name }) => (name === 'vibe-replay' ? '#!/usr/bin/env node' : ''),
        // Minifying takes out the comments that say which source files a chunk holds.
        postFooter: ({ moduleIds }) =>
          moduleIds
            .filter(isAbsolute)
            .map((id) => `// ${normalizePath(relative('.', id))}`)
            .join('\n'),
      },
    },
  },
};

export default defineConfig(({ mode }) => {
  const config = mode === 'cli' ? cli : page(mode);
  return { ...config, logLevel: 'warn', build: { ...config.build, emptyOutDir: false } };
});
