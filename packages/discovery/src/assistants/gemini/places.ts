import { folderFromEnv, type Host, pathsOf } from '@vibe-replay/platform';

export const IDENTITY = { source: 'gemini', assistant: 'Gemini CLI' };

export const homeOf = (host: Host): string => folderFromEnv(host, 'GEMINI_CLI_HOME') ?? host.home;

/** The second folder is used under the macOS sandbox. */
export function roots(host: Host): string[] {
  const { join } = pathsOf(host);
  const home = homeOf(host);
  return [join(home, '.gemini', 'tmp'), join(home, '.cache', '.gemini', 'tmp')];
}

export const resumeArguments = (id: string): string[] => ['gemini', '--resume', id];
