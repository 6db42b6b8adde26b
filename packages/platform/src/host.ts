import { type PlatformPath, posix, win32 } from 'node:path';
import { fields } from '@vibe-replay/model';

/** The machine, passed in so that every platform's folders can be tested on any. */
export interface Host {
  home: string;
  cwd: string;
  platform: NodeJS.Platform;
  env: Record<string, string | undefined>;
  now(): number;
  /** Other machines' folders to search too, each as `[LABEL=]DIR`. */
  roots?: string[];
  /** For a copied home: the system whose folders it has. */
  layout?: NodeJS.Platform;
  /** Gets the passphrase of an encrypted replay from the user. */
  passphrase?(path: string): Promise<string>;
}

export const pathsOf = (host: Host): PlatformPath => (host.platform === 'win32' ? win32 : posix);

export const inHome = (host: Host, ...names: string[]): string => pathsOf(host).join(host.home, ...names);

/** A folder named by a variable, which a settings file may have left with its `~` unexpanded. */
export function folderFromEnv(host: Host, name: string): string | null {
  const value = host.env[name];
  if (!value) return null;
  return pathsOf(host).resolve(host.cwd, expandHome(value, host));
}

const XDG_DEFAULTS = { CONFIG: '.config', CACHE: '.cache', DATA: '.local/share', STATE: '.local/state' };

/** A base folder of the XDG convention, which some programs follow on every system. */
export const xdgFolder = (host: Host, kind: keyof typeof XDG_DEFAULTS): string =>
  folderFromEnv(host, `XDG_${kind}_HOME`) ?? inHome(host, XDG_DEFAULTS[kind]);

export const localAppData = (host: Host): string =>
  folderFromEnv(host, 'LOCALAPPDATA') ?? inHome(host, 'AppData', 'Local');

/** Where this platform's applications keep their settings. */
export function settingsRoot(host: Host): string {
  const { layout = host.platform } = host;
  if (layout === 'darwin') return inHome(host, 'Library', 'Application Support');
  if (layout === 'win32') return folderFromEnv(host, 'APPDATA') ?? inHome(host, 'AppData', 'Roaming');
  return xdgFolder(host, 'CONFIG');
}

function cacheRoot(host: Host): string {
  if (host.platform === 'darwin') return inHome(host, 'Library', 'Caches');
  return host.platform === 'win32' ? localAppData(host) : xdgFolder(host, 'CACHE');
}

const dataRoot = (host: Host): string =>
  ['darwin', 'win32'].includes(host.layout ?? host.platform) ? settingsRoot(host) : xdgFolder(host, 'DATA');

/** `cache` can be deleted at any time. `data` is the user's. */
export function ownFiles(host: Host): { config: string; cache: string; catalogue: string; data: string } {
  const { join } = pathsOf(host);
  const own = folderFromEnv(host, 'VIBE_REPLAY_HOME');
  const cache = own ? join(own, 'cache') : join(cacheRoot(host), 'vibe-replay');
  return {
    config: join(own ?? join(settingsRoot(host), 'vibe-replay'), 'config.json'),
    cache,
    catalogue: join(cache, 'catalogue.json'),
    data: own ? join(own, 'data') : join(dataRoot(host), 'vibe-replay'),
  };
}

export const expandHome = (path: string, host: Host): string => path.replace(/^~(?=$|[\\/])/, () => host.home);

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return fields(error).code === 'EPERM';
  }
}
