import { folderFromEnv, inHome, pathsOf } from '@vibe-replay/platform';
import { fileSource } from '../../kit/file-source.ts';
import type { Source } from '../../kit/source.ts';

export const copilotCli: Source = fileSource({
  name: 'copilot-cli',
  assistant: 'Copilot CLI',
  aliases: [],
  hint: 'Set COPILOT_HOME to the folder that holds its session-state folder, if that is not ~/.copilot.',
  resume: ({ id }) => ['copilot', `--resume=${id}`],
  ownFiles: {
    inHome: ['.copilot'],
    variables: ['COPILOT_HOME'],
    patterns: [/\/\.copilot\/(?:[^/]+\.json$|session-state\/)/],
  },
  roots: (host) => [
    pathsOf(host).join(folderFromEnv(host, 'COPILOT_HOME') ?? inHome(host, '.copilot'), 'session-state'),
  ],
  locator: () => import('./locate.ts'),
  read: async (...args) => (await import('./read.ts')).readSession(...args),
});
