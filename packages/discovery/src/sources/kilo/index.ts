import { pathsOf } from '../../host.ts';
import { taskSource } from '../cline/task-source.ts';

export const kilo = taskSource({
  name: 'kilo',
  assistant: 'Kilo Code',
  aliases: ['kilo-code', 'kilocode'],
  hint: 'Give the path of a task’s ui_messages.json if its folder is elsewhere.',
  extension: 'kilocode.kilo-code',
  storageSetting: 'kilo-code.customStoragePath',
  dataFolder: (host) => pathsOf(host).join(host.home, '.kilocode', 'cli', 'global'),
});
