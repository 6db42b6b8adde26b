import { folderFromEnv, inHome, pathsOf } from '@vibe-replay/platform';
import { fileSource } from '../../kit/file-source.ts';
import type { Source } from '../../kit/source.ts';

export const pi: Source = fileSource({
  name: 'pi',
  assistant: 'pi',
  aliases: [],
  hint: 'Set PI_CODING_AGENT_DIR to the folder that holds its sessions folder, if that is not ~/.pi/agent.',
  resume: ({ path }) => ['pi', '--session', path],
  ownFiles: {
    inHome: ['.pi'],
    variables: ['PI_CODING_AGENT_DIR'],
    patterns: [/\/\.pi\/(?:agent\/)?[^/]+\.json$/],
  },
  roots: (host) => [
    pathsOf(host).join(folderFromEnv(host, 'PI_CODING_AGENT_DIR') ?? inHome(host, '.pi', 'agent'), 'sessions'),
  ],
  locator: () => import('./locate.ts'),
  read: async (...args) => (await import('./read.ts')).readSession(...args),
});
