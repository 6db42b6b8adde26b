import { type Host, pathsOf } from '@vibe-replay/platform';

export const IDENTITY = { source: 'windsurf', assistant: 'Windsurf' };

export const transcriptsFolder = (host: Host): string => pathsOf(host).join(host.home, '.windsurf', 'transcripts');

export const encryptedFolder = (host: Host): string => pathsOf(host).join(host.home, '.codeium', 'windsurf', 'cascade');
