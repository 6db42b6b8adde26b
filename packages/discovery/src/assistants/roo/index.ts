import { inHome } from '@vibe-replay/platform';
import { taskSource } from '../cline/task-source.ts';

export const roo = taskSource({
  name: 'roo',
  assistant: 'Roo Code',
  aliases: ['roo-code'],
  hint: 'Give the path of a task’s ui_messages.json if its folder is elsewhere.',
  ownFiles: { inHome: ['.roo', '.vscode-mock'], patterns: [/\/\.roo\/[^/]+\.(?:jsonl?|toml)$/] },
  extension: 'rooveterinaryinc.roo-cline',
  storageSetting: 'roo-cline.customStoragePath',
  dataFolder: (host) => inHome(host, '.vscode-mock', 'global-storage'),
});
