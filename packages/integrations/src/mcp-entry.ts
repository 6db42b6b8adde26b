import type { Settings } from '@vibe-replay/discovery';
import { fields, UserError } from '@vibe-replay/model';
import { type Host, statOf } from '@vibe-replay/platform';
import { assistantsWithSettings, eitherRemoval, type Integration, type Program, statusOf } from './integration.ts';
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

function entryOf(assistant: Program, files: NonNullable<Settings['mcp']>, host: Host): Integration {
  const entryIn = (path: string): Integration => inJsonConfig({ ...assistant, path }, serverEntry(path), host);
  const usual = entryIn(files.path);
  if (!files.preferred || !statOf(files.preferred)) return usual;
  const preferred = entryIn(files.preferred);
  return {
    ...preferred,
    async uninstall() {
      const current = await preferred.uninstall();
      // The entry may have been installed before the preferred file existed.
      return eitherRemoval(current, await usual.uninstall(), usual.path);
    },
  };
}

export const mcpEntries = (host: Host): Integration[] =>
  assistantsWithSettings(host).flatMap(({ assistant, settings: { mcp } }) =>
    mcp ? entryOf(assistant, mcp, host) : [],
  );
