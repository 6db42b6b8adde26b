import { join } from 'node:path';
import { fields, UserError } from '@vibe-replay/model';
import { type Host, statOf } from '@vibe-replay/platform';
import { type Assistant, claudeCode, claudeStateFile, cursor } from './assistants.ts';
import { type Integration, statusOf } from './integration.ts';
import { type Entries, inJsonConfig } from './json-config.ts';
import type { JsonDocument } from './json-document.ts';
import { type Launcher, launcherInArgs } from './launcher.ts';

const ENTRY = ['mcpServers', 'vibe-replay'];

const ourLauncher = (document: JsonDocument): Launcher | null => launcherInArgs(fields(document.get(ENTRY)));

const serverEntry = (path: string): Entries => ({
  containers: ['mcpServers'],
  status: (document) => statusOf([ourLauncher(document) ?? []].flat()),
  put(document, { node, script }) {
    const variable = /\$\{[^}]*\}/.exec(`${node} ${script}`)?.[0];
    if (variable)
      throw new UserError(
        `The path of Node or vibe-replay holds ${variable}, which the client would take for a variable.\nInstall it in another folder.`,
      );
    if (ourLauncher(document)) {
      // Whatever else the user has put in the entry stays.
      document.set([...ENTRY, 'command'], node);
      document.set([...ENTRY, 'args', 0], script);
    } else if (document.get(ENTRY) === undefined)
      document.set(ENTRY, { type: 'stdio', command: node, args: [script, 'mcp'] });
    else
      throw new UserError(
        `${path} is left as it is: its server "vibe-replay" runs something else.\nRename or remove that entry and try again.`,
      );
  },
  remove: (document) => document.remove(ENTRY),
});

const entryIn = (path: string, assistant: Assistant, host: Host): Integration =>
  inJsonConfig({ ...assistant, path }, serverEntry(path), host);

/** Where its folder has a `.config.json`, Claude Code reads only that. */
function claudeEntry(host: Host): Integration {
  const claude = claudeCode(host);
  const usual = entryIn(claudeStateFile(host), claude, host);
  const preferred = entryIn(join(claude.folder, '.config.json'), claude, host);
  if (!statOf(preferred.path)) return usual;
  return {
    ...preferred,
    async uninstall() {
      const [current, unread] = [await preferred.uninstall(), await usual.uninstall()];
      return current.outcome === 'unchanged' && unread.outcome === 'removed'
        ? { ...unread, path: usual.path }
        : current;
    },
  };
}

export const mcpEntries = (host: Host): Integration[] => [
  claudeEntry(host),
  entryIn(join(cursor(host).folder, 'mcp.json'), cursor(host), host),
];
