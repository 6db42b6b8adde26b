import { serve } from '@vibe-replay/mcp';
import { version } from '../../../../../package.json';
import { host } from '../../host.ts';
import { LIBRARY_OPTIONS } from '../../library.ts';
import { say } from '../../terminal/terminal.ts';

export async function serveMcp(): Promise<void> {
  if (process.stdin.isTTY)
    say('This server is for an assistant to start: see "vibe-replay mcp --help". Ctrl-C ends it.');
  await serve({ ...LIBRARY_OPTIONS, host, version });
  // Indexing would keep the process alive. It has saved as it went, so only the output need be waited for.
  process.stdout.write('', () => process.exit());
}
