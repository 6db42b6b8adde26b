import { folderFromEnv, type Host, pathsOf } from '@vibe-replay/platform';

export const IDENTITY = { source: 'codex', assistant: 'Codex' };

export const FOLDERS = ['sessions', 'archived_sessions'];

export function roots(host: Host): string[] {
  const paths = pathsOf(host);
  const home = folderFromEnv(host, 'CODEX_HOME') ?? paths.join(host.home, '.codex');
  return FOLDERS.map((name) => paths.join(home, name));
}
