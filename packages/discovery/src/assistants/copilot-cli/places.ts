import { folderFromEnv, type Host, pathsOf } from '@vibe-replay/platform';

export const IDENTITY = { source: 'copilot-cli', assistant: 'Copilot CLI' };

export function roots(host: Host): string[] {
  const { join } = pathsOf(host);
  return [join(folderFromEnv(host, 'COPILOT_HOME') ?? join(host.home, '.copilot'), 'session-state')];
}
