import { fileSource } from '../../file-source.ts';
import type { Source } from '../../source.ts';
import { descriptionStamp, filesOf, mainFilesIn, recognise, roots, stamp } from './locate.ts';

export const codex: Source = fileSource({
  name: 'codex',
  assistant: 'Codex',
  aliases: ['codex-cli'],
  hint: 'Set CODEX_HOME if its folder is elsewhere.',
  resume: ({ id }) => ['codex', 'resume', id],
  roots,
  isUsual: (root) => !root.endsWith('archived_sessions'),
  mainFilesIn,
  recognise,
  filesOf,
  stamp,
  descriptionStamp,
  skipReason: 'is a sub-agent, shown within its parent, or holds no conversation',
  describe: async (main) => (await import('./describe.ts')).describe(main),
  read: async (main, progress) => (await import('./read.ts')).readSession(main, progress),
});
