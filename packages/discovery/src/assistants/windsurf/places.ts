import { type Host, inHome, pathsOf, xdgFolder } from '@vibe-replay/platform';

export const IDENTITY = { source: 'windsurf', assistant: 'Windsurf' };

export const transcriptsFolder = (host: Host): string => inHome(host, '.windsurf', 'transcripts');

/** Where Devin Local, the agent that followed Cascade, keeps its sessions. */
export const devinDatabase = (host: Host): string =>
  pathsOf(host).join(xdgFolder(host, 'DATA'), 'devin', 'cli', 'sessions.db');

export const encryptedFolder = (host: Host): string => inHome(host, '.codeium', 'windsurf', 'cascade');
