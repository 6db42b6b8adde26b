// Builds dist/: the two pages, the command, one grammar for each language, the demo session and the command's bytecode.
import { execFileSync } from 'node:child_process';
import { chmodSync, copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import { build } from 'vite';

const DEMO = 'fixtures/claude-code/projects/-home-dev-shop-api/d3e0a7c1-5b42-4f6e-9a18-2c7b90e4f001.jsonl';

rmSync('dist', { recursive: true, force: true });
await build({ mode: 'viewer' });
await build({ mode: 'dashboard' });
await build({ mode: 'cli' });
chmodSync('dist/vibe-replay.cjs', 0o755);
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

// Each run adds the functions that it used to the bytecode of the runs before it.
const home = mkdtempSync(join(tmpdir(), 'vibe-replay-build-'));
const env = {
  HOME: home,
  USERPROFILE: home,
  CLAUDE_CONFIG_DIR: resolve('fixtures/claude-code'),
  VIBE_REPLAY_SAVE_BYTECODE: '1',
};
for (const args of [['list'], ['list'], ['search', 'discount codes'], ['stats'], ['--demo']])
  execFileSync(process.execPath, [resolve('dist/vibe-replay.cjs'), ...args], { cwd: home, env, stdio: 'pipe' });
rmSync(home, { recursive: true });
