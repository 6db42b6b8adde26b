import { folderFromEnv, type Host, pathsOf } from '@vibe-replay/platform';

export const IDENTITY = { source: 'windsurf', assistant: 'Windsurf' };

export const transcriptsFolder = (host: Host): string => pathsOf(host).join(host.home, '.windsurf', 'transcripts');

/** Where Devin Local, the agent that followed Cascade, keeps its sessions. */
export function devinDatabase(host: Host): string {
  const { join } = pathsOf(host);
  return join(
    folderFromEnv(host, 'XDG_DATA_HOME') ?? join(host.home, '.local', 'share'),
    'devin',
    'cli',
    'sessions.db',
  );
}

export const encryptedFolder = (host: Host): string => pathsOf(host).join(host.home, '.codeium', 'windsurf', 'cascade');
