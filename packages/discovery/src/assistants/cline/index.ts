import { folderFromEnv, type Host, inHome, pathsOf } from '@vibe-replay/platform';
import { fileSource } from '../../kit/file-source.ts';
import { joined, type Source } from '../../kit/source.ts';
import { taskSource } from './task-source.ts';

const IDENTITY = {
  name: 'cline' as const,
  assistant: 'Cline',
  aliases: [],
  hint: 'Set CLINE_DATA_DIR if its folder is elsewhere.',
};

const dataFolder = (host: Host): string =>
  folderFromEnv(host, 'CLINE_DATA_DIR') ??
  pathsOf(host).join(folderFromEnv(host, 'CLINE_DIR') ?? inHome(host, '.cline'), 'data');

const tasks = taskSource({ ...IDENTITY, extension: 'saoudrizwan.claude-dev', dataFolder });

const sessions = fileSource({
  ...IDENTITY,
  roots: (host) => [folderFromEnv(host, 'CLINE_SESSION_DATA_DIR') ?? pathsOf(host).join(dataFolder(host), 'sessions')],
  locator: () => import('./sdk/locate.ts'),
  read: async (main) => (await import('./sdk/read.ts')).readSession(main),
});

export const cline: Source = {
  ...IDENTITY,
  ownFiles: { inHome: ['.cline'], variables: ['CLINE_DATA_DIR', 'CLINE_DIR', 'CLINE_SESSION_DATA_DIR'] },
  // CLI 3 continues SDK sessions, and CLI 2 its own tasks. An editor's task has no command.
  resume({ id, path }) {
    if (path.endsWith('.messages.json')) return ['cline', '--id', id];
    return /[\\/]globalStorage[\\/]/.test(path) ? null : ['cline', '-T', id];
  },

  // A task that was resumed as an SDK session keeps its id, and the catalogue takes the newer of the two.
  ...joined(tasks, sessions),
};
