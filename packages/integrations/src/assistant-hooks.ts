import { join } from 'node:path';
import { type Fields, fields, list, string } from '@vibe-replay/model';
import type { Host } from '@vibe-replay/platform';
import { type Assistant, claudeCode, cursor, windsurf } from './assistants.ts';
import { type Integration, statusOf } from './integration.ts';
import { type Entries, inJsonConfig } from './json-config.ts';
import type { JsonDocument, JsonPath } from './json-document.ts';
import {
  anyWindowsShellCommand,
  type Launcher,
  launcherInArgs,
  launcherInCommand,
  powerShellCommand,
  shellCommand,
} from './launcher.ts';

interface Dialect {
  events: string[];
  version?: number;
  /** Whether an event lists groups, each with `hooks` of its own. */
  isGrouped?: boolean;
  /** The fields that say what to run. */
  call(launcher: Launcher): Fields;
  /** The other fields of a new handler, which are the user's to change. */
  defaults?: Fields;
}

interface Handler {
  path: JsonPath;
  launcher: Launcher;
}

function ourHandlers(document: JsonDocument, event: string, { isGrouped }: Dialect): Handler[] {
  const itemsAt = (path: JsonPath): JsonPath[] => list(document.get(path)).map((_, index) => [...path, index]);
  return itemsAt(['hooks', event])
    .flatMap((path) => (isGrouped ? itemsAt([...path, 'hooks']) : [path]))
    .flatMap((path) => {
      const handler = fields(document.get(path));
      const launcher = launcherInArgs(handler) ?? launcherInCommand(string(handler.command) ?? '');
      return launcher ? [{ path, launcher }] : [];
    });
}

function removeHandlers(document: JsonDocument, handlers: Handler[], { isGrouped }: Dialect): void {
  for (const { path } of handlers.toReversed()) {
    const isWholeGroup = isGrouped && list(document.get(path.slice(0, -1))).length === 1;
    document.remove(isWholeGroup ? path.slice(0, -2) : path);
  }
}

const hookEntries = (dialect: Dialect): Entries => ({
  containers: [...dialect.events.map((event) => `hooks.${event}`), 'hooks'],
  version: dialect.version,
  status(document) {
    const found = dialect.events.map((event) => ({ event, handlers: ourHandlers(document, event, dialect) }));
    const faults = found.flatMap(({ event, handlers }) =>
      handlers.length ? [] : `The ${event} hook is missing. Install again to add it.`,
    );
    if (document.get(['disableAllHooks']) === true) faults.push('"disableAllHooks" in that file turns it off.');
    return statusOf(
      found.flatMap(({ handlers }) => handlers.map(({ launcher }) => launcher)),
      faults,
    );
  },
  put(document, launcher) {
    const call = dialect.call(launcher);
    const handler = { ...call, ...dialect.defaults };
    for (const event of dialect.events) {
      const [first, ...repeats] = ourHandlers(document, event, dialect);
      removeHandlers(document, repeats, dialect);
      if (first) {
        document.remove([...first.path, 'args']);
        for (const [key, value] of Object.entries(call)) document.set([...first.path, key], value);
      } else document.append(['hooks', event], dialect.isGrouped ? { hooks: [handler] } : handler);
    }
  },
  remove(document) {
    for (const event of dialect.events) removeHandlers(document, ourHandlers(document, event, dialect), dialect);
  },
});

/** In seconds. Only a machine that has stalled comes near it. */
const TIMEOUT = { timeout: 5 };

/** Only events that follow a turn or a session are used: none of them waits for a verdict. */
export function assistantHooks(host: Host): Integration[] {
  const isWindows = host.platform === 'win32';
  const call = (launcher: Launcher): Fields => ({ command: (isWindows ? powerShellCommand : shellCommand)(launcher) });
  // Claude Code's shell on Windows varies. Its older versions drop `args`, as does Cursor, which reads the same file.
  const claudeCommand = isWindows ? anyWindowsShellCommand : shellCommand;
  const hooksOf = ({ folder, ...assistant }: Assistant, file: string, dialect: Dialect): Integration =>
    inJsonConfig({ ...assistant, path: join(folder, file) }, hookEntries(dialect), host);
  return [
    hooksOf(claudeCode(host), 'settings.json', {
      events: ['Stop', 'SessionEnd'],
      isGrouped: true,
      call: (launcher) => ({ type: 'command', command: claudeCommand(launcher) }),
      defaults: TIMEOUT,
    }),
    hooksOf(cursor(host), 'hooks.json', { events: ['stop', 'sessionEnd'], version: 1, call, defaults: TIMEOUT }),
    hooksOf(windsurf(host), 'hooks.json', { events: ['post_cascade_response_with_transcript'], call }),
  ];
}
