import { fileSource } from '../../file-source.ts';
import { chatsIn, filesOf, IDENTITY, mainFileOf, rootsOf } from './locate.ts';

export const gemini = fileSource({
  name: IDENTITY.source,
  assistant: IDENTITY.assistant,
  aliases: ['gemini-cli'],
  hint: 'Set GEMINI_CLI_HOME to the folder that holds its .gemini folder, if that is not your home.',
  resume: ({ id }) => ['gemini', '--resume', id],
  retentionDays: () => 30,
  roots: rootsOf,
  isUsual: (root) => !/[\\/]\.cache[\\/]\.gemini[\\/]tmp$/.test(root),
  mainFilesIn: chatsIn,
  recognise: mainFileOf,
  filesOf,
  describe: async (main) => (await import('./read.ts')).describe(main),
  read: async (main, progress) => (await import('./read.ts')).readSession(main, progress),
});
