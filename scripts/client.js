// Installs the real Claude Code client for the tests. At 300 MB it is no dependency of the checkout.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { root, run } from './checkout.js';

const VERSION = '2.1.358';
const FOLDER = join(root, 'node_modules', '.cache', `claude-code-${VERSION}`);
const PACKAGES = join(FOLDER, 'node_modules', '@anthropic-ai');

const installed = () =>
  (existsSync(PACKAGES) ? readdirSync(PACKAGES) : [])
    .map((name) => join(PACKAGES, name, process.platform === 'win32' ? 'claude.exe' : 'claude'))
    .find(existsSync);

export function findClient() {
  if (process.env.VIBE_REPLAY_CLIENT) return process.env.VIBE_REPLAY_CLIENT;
  const flags = ['--prefix', FOLDER, '--no-save', '--ignore-scripts', '--no-audit', '--no-fund'];
  if (!installed())
    run(process.execPath, [process.env.npm_execpath, 'install', ...flags, `@anthropic-ai/claude-code@${VERSION}`]);
  return installed();
}
