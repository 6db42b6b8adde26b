import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { homeAsTilde } from '@vibe-replay/core/catalogue';
import type { Host } from '@vibe-replay/platform';

export const host: Host = {
  home: homedir(),
  cwd: process.cwd(),
  platform: process.platform,
  env: process.env,
  now: Date.now,
  passphrase: async (path) => (await import('./terminal/passphrase.ts')).passphraseToOpen(path),
};

/** The build puts every chunk of the command beside the viewer, its grammars and the demo. */
export const ASSETS = dirname(fileURLToPath(import.meta.url));

export const COMMAND = join(ASSETS, 'vibe-replay.cjs');

/** What hooks and MCP entries run. */
export const LAUNCHER = { node: process.execPath, script: COMMAND };

export const withTilde = (path: string): string => homeAsTilde(path, host);
