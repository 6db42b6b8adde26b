import { basename } from 'node:path';
import { entriesOf, folderFromEnv, type Host, pathsOf, xdgFolder } from '@vibe-replay/platform';
import type { Info } from './records.ts';

/** Where OpenCode, or a product built on it, keeps its sessions. */
export interface Places {
  /** The name of its data folder, of its database and of its command. */
  name: string;
  /** The variable that names another database. */
  variable: string;
}

export const OPENCODE: Places = { name: 'opencode', variable: 'OPENCODE_DB' };

export const resumeArguments = ({ name }: Places, id: string): string[] => [name, '--session', id];

/** The same on every system. */
export const dataFolder = (host: Host, { name }: Places): string => pathsOf(host).join(xdgFolder(host, 'DATA'), name);

/** The database in use, then those of builds that are not releases. */
export function databasesOf(host: Host, places: Places): string[] {
  const folder = dataFolder(host, places);
  const named = host.env[places.variable];
  const { resolve } = pathsOf(host);
  if (named && named !== ':memory:') return [folderFromEnv({ ...host, cwd: folder }, places.variable) ?? named];
  const channels = entriesOf(folder).filter(
    (path) => basename(path).startsWith(`${places.name}-`) && path.endsWith('.db'),
  );
  return [resolve(folder, `${places.name}.db`), ...channels];
}

/**
 * Whose store a file is part of. Kilo's has the same tables, so a copy under another name is told by the tasks
 * that Kilo imported, or by its version numbers, which start at 7.
 */
export function ownerOf(path: string, infos: Info[]): string {
  const named = /[\\/](kilo|opencode)(?:[^\\/]*\.db$|[\\/]storage[\\/])/.exec(path)?.[1];
  const isKilos = ({ id, version }: Info): boolean => id.startsWith('ses_migrated_') || version.startsWith('7.');
  return named ?? (infos.some(isKilos) ? 'kilo' : 'opencode');
}
