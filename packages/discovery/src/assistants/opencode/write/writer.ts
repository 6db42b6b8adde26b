import { commandTextIn } from '@vibe-replay/model';
import { type Host, isFile, ownFiles, pathsOf, sha256 } from '@vibe-replay/platform';
import type { Writer } from '../../../kit/abilities.ts';
import { copyFile } from '../../../kit/conversation/copy-file.ts';
import { OPENCODE, resumeArguments } from '../locate.ts';
import { type Client, inDatabase, installedClient } from './client.ts';
import { exportOf } from './export.ts';

function noticesOf({ isGuess, major, model }: Client): string[] {
  if (isGuess)
    return ['OpenCode was not found, so this is for version 1. For version 2, install it and run this again.'];
  return major === 1 && !model
    ? ['OpenCode’s settings name no model. If it asks for one, add --model PROVIDER/MODEL.']
    : [];
}

/** The database is the client's alone. The copy is a file among our own data, which the printed command imports. */
export async function writerFor(installedOn: Host): Promise<Writer> {
  const client = await installedClient(installedOn);
  return {
    notices: noticesOf(client),
    idFrom: (seed) => `ses_${sha256(`opencode ${seed}`).slice(0, 26)}`,
    transcriptOf: (session, id, cwd, now) => exportOf(session, id, cwd, now, client),
    placementOf({ id, lines }, cwd, host) {
      const path = pathsOf(host).join(ownFiles(host).data, 'opencode', `${id}.json`);
      const file = copyFile(path, lines, { hasClock: true });
      const importing = [OPENCODE.name, ...(client.major === 1 ? [] : ['session']), 'import', path];
      async function isTaken(): Promise<boolean> {
        const imported = await inDatabase(host, (rows) => {
          const info = rows.infos().find((each) => each.id === id);
          return info ? rows.messagesOf(info).length : null;
        });
        // Without the file, nothing says what was imported. All its lines but two are messages.
        return file.isTaken() || (imported !== null && (!isFile(path) || imported !== lines.length - 2));
      }
      return {
        path,
        command: commandTextIn(cwd, importing, resumeArguments(OPENCODE, id)),
        isTaken,
        write: file.write,
      };
    },
  };
}
