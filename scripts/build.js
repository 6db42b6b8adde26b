// Builds dist/: the three pages, the command with SQLite, one grammar for each language, and the demo session.
import { chmodSync, copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { build, runnerImport } from 'vite';

const DEMO = 'fixtures/claude-code/projects/-home-dev-shop-api/d3e0a7c1-5b42-4f6e-9a18-2c7b90e4f001.jsonl';

// Left unset, `runnerImport` would make every later build one for development.
process.env.NODE_ENV = 'production';

rmSync('dist', { recursive: true, force: true });
// A page cannot load the assistants, so it is told which of them a session can be handed to.
const { module: registry } = await runnerImport('./packages/discovery/src/assistants/registry.ts');
for (const mode of ['viewer', 'review', 'dashboard'])
  await build({ mode, define: { HAND_OFF_TARGETS: registry.TARGETS } });
await build({ mode: 'cli' });
chmodSync('dist/vibe-replay.cjs', 0o755);
copyFileSync('node_modules/sql.js/dist/sql-wasm.wasm', 'dist/sql-wasm.wasm');
copyFileSync(DEMO, 'dist/demo.jsonl');

mkdirSync('dist/grammars');
for (const language of Object.keys(JSON.parse(readFileSync('packages/replay-file/src/languages.json', 'utf8')))) {
  // The top grammar alone. With the languages that it embeds, Ruby's is fifty times the size.
  const { default: grammars } = await import(`@shikijs/langs/${language}`);
  const { embeddedLangs, embeddedLangsLazy, ...grammar } = grammars.findLast(({ name }) => name === language);
  writeFileSync(`dist/grammars/${language}.json.gz`, gzipSync(JSON.stringify(grammar), { level: 9 }));
}
// Workers are bundled apart, so the viewer's list of licences leaves Shiki out.
copyFileSync('node_modules/@shikijs/langs/LICENSE', 'dist/licenses/shiki.txt');
copyFileSync('node_modules/@pydantic/genai-prices/LICENSE', 'dist/licenses/genai-prices.txt');
