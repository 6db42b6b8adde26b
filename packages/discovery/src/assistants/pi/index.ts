import { fileSource } from '../../kit/file-source.ts';
import type { Source } from '../../kit/source.ts';
import { IDENTITY, roots } from './places.ts';

export const pi: Source = fileSource({
  name: IDENTITY.source,
  assistant: IDENTITY.assistant,
  aliases: [],
  hint: 'Set PI_CODING_AGENT_DIR to the folder that holds its sessions folder, if that is not ~/.pi/agent.',
  resume: ({ path }) => ['pi', '--session', path],
  ownFiles: {
    inHome: ['.pi'],
    variables: ['PI_CODING_AGENT_DIR'],
    patterns: [/\/\.pi\/(?:agent\/)?[^/]+\.json$/],
  },
  roots,
  locator: () => import('./locate.ts'),
  read: async (main, progress) => (await import('./read.ts')).readSession(main, progress),
});
