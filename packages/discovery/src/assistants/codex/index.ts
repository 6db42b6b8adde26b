import { fileSource } from '../../kit/file-source.ts';
import type { Source } from '../../kit/source.ts';
import { IDENTITY, resumeArguments, roots } from './places.ts';

export const codex: Source = fileSource({
  name: IDENTITY.source,
  assistant: IDENTITY.assistant,
  aliases: ['codex-cli'],
  hint: 'Set CODEX_HOME if its folder is elsewhere.',
  resume: ({ id }) => resumeArguments(id),
  ownFiles: { inHome: ['.codex'], variables: ['CODEX_HOME'], patterns: [/\/\.codex\/[^/]+\.(?:jsonl?|toml)$/] },
  roots,
  isUsual: (root) => !root.endsWith('archived_sessions'),
  looseFiles: async () => (await import('./loose.ts')).looseFiles,
  writer: async (host) => (await import('./write/writer.ts')).writerFor(host),
  locator: () => import('./locate.ts'),
  describe: async (main) => (await import('./describe.ts')).describe(main),
  read: async (main, progress) => (await import('./read.ts')).readSession(main, progress),
});
