import { isUsualEditorFolder } from '../../kit/editors.ts';
import { fileSource } from '../../kit/file-source.ts';
import type { Source } from '../../kit/source.ts';
import { IDENTITY, roots } from './places.ts';

export const copilot: Source = fileSource({
  name: IDENTITY.source,
  assistant: IDENTITY.assistant,
  aliases: ['copilot-chat', 'github-copilot'],
  hint: 'Set VSCODE_PORTABLE for a portable editor, or give the path of a chat or of its export.',
  ownFiles: { inHome: ['.copilot'], variables: ['COPILOT_HOME'] },
  roots,
  isUsual: isUsualEditorFolder,
  locator: () => import('./locate.ts'),
  read: async (main) => (await import('./read.ts')).readSession(main),
});
