import { folderFromEnv, type Host, pathsOf } from '@vibe-replay/platform';

export const IDENTITY = { source: 'pi', assistant: 'pi' };

export function roots(host: Host): string[] {
  const { join } = pathsOf(host);
  return [join(folderFromEnv(host, 'PI_CODING_AGENT_DIR') ?? join(host.home, '.pi', 'agent'), 'sessions')];
}
