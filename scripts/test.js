// npm test: installs what is missing, then lints, type-checks, looks for dead code and runs every test.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findBrowser } from './browser.js';
import { build, install, run } from './checkout.js';
import { installClients } from './client.js';

install();
build();
process.env.CHROMIUM_PATH = await findBrowser();
installClients();

// No test may see the sessions or settings of whoever runs it.
const home = mkdtempSync(join(tmpdir(), 'vibe-replay-home-'));
process.on('exit', () => rmSync(home, { recursive: true, force: true }));
for (const name of Object.keys(process.env)) {
  if (/^(CLAUDE|ANTHROPIC|CURSOR|CODEX|GEMINI|OPENCODE|CLINE|KILO|COPILOT|PI_|XDG_|VIBE_REPLAY_HOME)/.test(name))
    delete process.env[name];
}
Object.assign(process.env, { HOME: home, USERPROFILE: home });

const tool = (script, ...args) => run(process.execPath, [join('node_modules', script), ...args], 'inherit');
tool('@biomejs/biome/bin/biome', 'check', '--error-on-warnings', '.');
tool('typescript/bin/tsc');
tool('knip/bin/knip.js');
run(process.execPath, ['scripts/smoke.js'], 'inherit');
tool('vitest/vitest.mjs', 'run');
tool('@playwright/test/cli.js', 'test');
