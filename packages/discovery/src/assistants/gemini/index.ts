import { pathsOf } from '@vibe-replay/platform';
import { fileSource } from '../../kit/file-source.ts';
import type { Source } from '../../kit/source.ts';
import { homeOf, IDENTITY, resumeArguments, roots } from './places.ts';

export const gemini: Source = fileSource({
  name: IDENTITY.source,
  assistant: IDENTITY.assistant,
  aliases: ['gemini-cli'],
  hint: 'Set GEMINI_CLI_HOME to the folder that holds its .gemini folder, if that is not your home.',
  resume: ({ id }) => resumeArguments(id),
  retentionDays: () => 30,
  ownFiles: {
    inHome: ['.gemini'],
    others: (host) => [pathsOf(host).join(homeOf(host), '.gemini')],
    patterns: [/\/\.gemini\/[^/]+\.(?:jsonl?|toml)$/],
  },
  roots,
  isUsual: (root) => !/[\\/]\.cache[\\/]\.gemini[\\/]tmp$/.test(root),
  writer: async () => (await import('./write.ts')).writer,
  locator: () => import('./locate.ts'),
  describe: async (main) => (await import('./read.ts')).describe(main),
  read: async (main, progress) => (await import('./read.ts')).readSession(main, progress),
});
