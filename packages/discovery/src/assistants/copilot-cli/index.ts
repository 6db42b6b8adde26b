import { fileSource } from '../../kit/file-source.ts';
import type { Source } from '../../kit/source.ts';
import { IDENTITY, roots } from './places.ts';

export const copilotCli: Source = fileSource({
  name: IDENTITY.source,
  assistant: IDENTITY.assistant,
  aliases: [],
  hint: 'Set COPILOT_HOME to the folder that holds its session-state folder, if that is not ~/.copilot.',
  resume: ({ id }) => ['copilot', `--resume=${id}`],
  ownFiles: {
    inHome: ['.copilot'],
    variables: ['COPILOT_HOME'],
    patterns: [/\/\.copilot\/(?:[^/]+\.json$|session-state\/)/],
  },
  roots,
  locator: () => import('./locate.ts'),
  read: async (main, progress) => (await import('./read.ts')).readSession(main, progress),
});
