import type { HookSettings } from '@vibe-replay/discovery';
import { type Fields, fields, list, string } from '@vibe-replay/model';
import type { Host } from '@vibe-replay/platform';
import { assistantsWithSettings, type Integration, statusOf } from './integration.ts';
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

/** Only a machine that has stalled comes near it. */
const TIMEOUT_SECONDS = 5;

interface Handler {
  path: JsonPath;
  launcher: Launcher;
}

function ourHandlers(document: JsonDocument, event: string, { isGrouped }: HookSettings): Handler[] {
  const itemsAt = (path: JsonPath): JsonPath[] => list(document.get(path)).map((_, index) => [...path, index]);
  return itemsAt(['hooks', event])
    .flatMap((path) => (isGrouped ? itemsAt([...path, 'hooks']) : [path]))
    .flatMap((path) => {
      const handler = fields(document.get(path));
      const launcher = launcherInArgs(handler) ?? launcherInCommand(string(handler.command) ?? '');
      return launcher ? [{ path, launcher }] : [];
    });
}

function removeHandlers(document: JsonDocument, handlers: Handler[], { isGrouped }: HookSettings): void {
  for (const { path } of handlers.toReversed()) {
    const isWholeGroup = isGrouped && list(document.get(path.slice(0, -1))).length === 1;
    document.remove(isWholeGroup ? path.slice(0, -2) : path);
  }
}

const hookEntries = (settings: HookSettings, host: Host): Entries => ({
  containers: [...settings.events.map((event) => `hooks.${event}`), 'hooks'],
  version: settings.version,
  status(document) {
    const found = settings.events.map((event) => ({ event, handlers: ourHandlers(document, event, settings) }));
    const faults = found.flatMap(({ event, handlers }) =>
      handlers.length ? [] : `The ${event} hook is missing. Install again to add it.`,
    );
    if (document.get(['disableAllHooks']) === true) faults.push('"disableAllHooks" in that file turns it off.');
    const launchers = found.flatMap(({ handlers }) => handlers.map(({ launcher }) => launcher));
    return statusOf(launchers, faults);
  },
  put(document, launcher) {
    const call = callOf(settings, launcher, host);
    // Only a new handler gets the timeout, which is the user's to change.
    const handler = settings.hasTimeout ? { ...call, timeout: TIMEOUT_SECONDS } : call;
    for (const event of settings.events) {
      const [first, ...repeats] = ourHandlers(document, event, settings);
      removeHandlers(document, repeats, settings);
      if (first) {
        document.remove([...first.path, 'args']);
        for (const [key, value] of Object.entries(call)) document.set([...first.path, key], value);
      } else document.append(['hooks', event], settings.isGrouped ? { hooks: [handler] } : handler);
    }
  },
  remove(document) {
    for (const event of settings.events) removeHandlers(document, ourHandlers(document, event, settings), settings);
  },
});

/** The fields of a handler that say what to run. It is one string, since some clients drop `args`. */
function callOf({ type, usesAnyShell }: HookSettings, launcher: Launcher, host: Host): Fields {
  const windowsCommand = usesAnyShell ? anyWindowsShellCommand : powerShellCommand;
  const command = host.platform === 'win32' ? windowsCommand(launcher) : shellCommand(launcher);
  return type ? { type, command } : { command };
}

export const assistantHooks = (host: Host): Integration[] =>
  assistantsWithSettings(host).flatMap(({ assistant, settings: { hooks } }) =>
    hooks ? inJsonConfig({ ...assistant, path: hooks.path }, hookEntries(hooks, host), host) : [],
  );
