import { join } from 'node:path';
import { claudeFolder } from '@vibe-replay/discovery';
import { folderFromEnv, type Host, settingsRoot, statOf } from '@vibe-replay/platform';

export interface Assistant {
  client: string;
  name: string;
  folder: string;
  isPresent: boolean;
}

const assistant = (client: string, name: string, folder: string, ...signs: string[]): Assistant => ({
  client,
  name,
  folder,
  isPresent: [folder, ...signs].some((path) => statOf(path)),
});

/** By default this file is beside the client's folder, not in it. */
export const claudeStateFile = (host: Host): string =>
  join(folderFromEnv(host, 'CLAUDE_CONFIG_DIR') ?? host.home, '.claude.json');

export const claudeCode = (host: Host): Assistant =>
  assistant('claude-code', 'Claude Code', claudeFolder(host), claudeStateFile(host));

export const cursor = (host: Host): Assistant =>
  assistant('cursor', 'Cursor', join(host.home, '.cursor'), join(settingsRoot(host), 'Cursor'));

export const windsurf = (host: Host): Assistant =>
  assistant('windsurf', 'Windsurf', join(host.home, '.codeium', 'windsurf'));
