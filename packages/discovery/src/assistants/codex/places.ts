import { folderFromEnv, type Host, inHome, pathsOf } from '@vibe-replay/platform';

export const IDENTITY = { source: 'codex', assistant: 'Codex' };

export const FOLDERS = ['sessions', 'archived_sessions'];

export const NAME_INDEX = 'session_index.jsonl';

export const homeOf = (host: Host): string => folderFromEnv(host, 'CODEX_HOME') ?? inHome(host, '.codex');

export const roots = (host: Host): string[] => FOLDERS.map((name) => pathsOf(host).join(homeOf(host), name));

export const resumeArguments = (id: string): string[] => ['codex', 'resume', id];
