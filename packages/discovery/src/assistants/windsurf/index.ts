import { join } from 'node:path';
import { plural, UserError } from '@vibe-replay/model';
import { entriesOf, isFile } from '@vibe-replay/platform';
import { fileSource } from '../../kit/file-source.ts';
import type { Source } from '../../kit/source.ts';
import { devinDatabase, encryptedFolder, IDENTITY, transcriptsFolder } from './places.ts';

/** Its bytes look random, so only the name can tell. */
const isEncrypted = (path: string): boolean => /\.pb$/i.test(path);

const NEXT_STEP =
  'Run "vibe-replay hooks install --client windsurf", and Windsurf will write a readable transcript of each Cascade conversation that you start or continue. Devin Local, its newer agent, writes none.';

const transcripts = fileSource({
  name: IDENTITY.source,
  assistant: IDENTITY.assistant,
  aliases: ['cascade'],
  hint: 'Windsurf (now Devin Desktop) writes transcripts only of Cascade, only while a hook asks for them, and keeps the newest 100.',
  roots: (host) => [transcriptsFolder(host)],
  locator: () => import('./locate.ts'),
  read: async (main) => (await import('./read.ts')).readSession(main),
});

export const windsurf: Source = {
  ...transcripts,
  ownFiles: { inHome: ['.codeium', '.windsurf'], patterns: [/\/\.windsurf\/[^/]+\.(?:jsonl?|toml)$/] },

  settings(host) {
    const folder = join(host.home, '.codeium', 'windsurf');
    return {
      signs: [folder],
      hooks: {
        path: join(folder, 'hooks.json'),
        events: ['post_cascade_response_with_transcript'],
        notice:
          'Windsurf will write each Cascade conversation that you continue, unencrypted, to ~/.windsurf/transcripts. The hook does not record Devin Local, the default agent since Windsurf became Devin Desktop.',
      },
    };
  },

  async find(context) {
    const found = await transcripts.find(context);
    const path = encryptedFolder(context.host);
    const count = entriesOf(path).filter(isEncrypted).length;
    const reason = `${plural(count, 'encrypted conversation')} (.pb), which only Windsurf can read. ${NEXT_STEP}`;
    // First, since `doctor` cuts a long list short.
    if (count) found.skipped.unshift({ path, reason, failed: false });
    const database = devinDatabase(context.host);
    const unread = 'holds Devin’s own sessions, which vibe-replay does not read';
    if (isFile(database)) found.skipped.unshift({ path: database, reason: unread, failed: false });
    return found;
  },

  async open(path, context) {
    const listings = await transcripts.open(path, context);
    if (listings || !isEncrypted(path)) return listings;
    throw new UserError(`${path} cannot be read: Windsurf encrypts the conversations in its .pb files.\n${NEXT_STEP}`);
  },
};
