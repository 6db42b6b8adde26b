// Installs the assistants' real clients for the tests. At over 1 GB they are no dependencies of the checkout.
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { root, run } from './checkout.js';

const { platform, arch } = process;
const EXE = platform === 'win32' ? '.exe' : '';
/** OpenCode has a package for each system. Its baseline build runs on any x64 processor. */
const SYSTEM = `${platform === 'win32' ? 'windows' : platform}-${arch}${arch === 'x64' ? '-baseline' : ''}`;

/** One of `files` is the program, below `node_modules`. No package's install script is run. */
const CLIENTS = {
  'claude-code': {
    folder: 'claude-code',
    name: '@anthropic-ai/claude-code',
    version: '2.1.358',
    files: ['', '-musl'].map((libc) => `@anthropic-ai/claude-code-${platform}-${arch}${libc}/claude${EXE}`),
  },
  codex: { folder: 'codex', name: '@openai/codex', version: '0.177.3', files: ['@openai/codex/bin/codex.js'] },
  gemini: {
    folder: 'gemini',
    name: '@google/gemini-cli',
    version: '0.72.0',
    files: ['@google/gemini-cli/bundle/gemini.js'],
  },
  'opencode-1': {
    folder: 'opencode',
    name: `opencode-${SYSTEM}`,
    version: '1.19.5',
    files: [`opencode-${SYSTEM}/bin/opencode${EXE}`],
  },
  'opencode-2': {
    folder: 'opencode',
    name: `@opencode/cli-${SYSTEM}`,
    version: '2.2.5',
    files: [`@opencode/cli-${SYSTEM}/bin/opencode${EXE}`],
  },
};

const folderOf = ({ folder, version }) =>
  resolve(root, process.env.VIBE_REPLAY_CLIENTS ?? 'node_modules/.cache', `${folder}-${version}`);

function installed(id) {
  if (id === 'claude-code' && process.env.VIBE_REPLAY_CLIENT) return process.env.VIBE_REPLAY_CLIENT;
  return CLIENTS[id].files.map((file) => join(folderOf(CLIENTS[id]), 'node_modules', file)).find(existsSync);
}

export function pathOfClient(id) {
  const path = installed(id);
  if (!path) throw new Error(`There is no client in ${folderOf(CLIENTS[id])}. "npm test" installs it.`);
  return path;
}

export function installClients() {
  for (const [id, client] of Object.entries(CLIENTS)) {
    if (installed(id)) continue;
    console.error(`Installing ${client.name}…`);
    const flags = ['--prefix', folderOf(client), '--no-save', '--ignore-scripts', '--no-audit', '--no-fund'];
    run(process.execPath, [process.env.npm_execpath, 'install', ...flags, `${client.name}@${client.version}`]);
  }
}
