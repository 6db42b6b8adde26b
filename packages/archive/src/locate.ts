import { lstatSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Skipped } from '@vibe-replay/discovery';
import { isFields, string, strings } from '@vibe-replay/model';
import {
  causeOf,
  entriesOf,
  expandHome,
  type Host,
  isMissing,
  ownFiles,
  readSideJson,
  readText,
  statOf,
} from '@vibe-replay/platform';

export const ENTRY_NAME = 'session.json';

const defaultFolder = (host: Host): string => join(ownFiles(host).data, 'archive');

/** Where sessions are archived. The config is read unchecked, since every listing needs this and the checker is slow to load. */
export function archiveFolder(host: Host): string {
  const { config } = ownFiles(host);
  const named = string(readSideJson(config).archive);
  return named ? resolve(dirname(config), expandHome(named, host)) : defaultFolder(host);
}

/** Naming another folder does not hide what the default one already holds. */
export const ownArchives = (host: Host): string[] => [...new Set([archiveFolder(host), defaultFolder(host)])];

export const machineFile = (host: Host): string => join(ownFiles(host).data, 'machine.json');

/** The folder that this machine alone writes to, in any archive. Null until it has archived something. */
export function machineName(host: Host): string | null {
  const name = string(readSideJson(machineFile(host)).folder);
  return name && /^[\w-]+$/.test(name) ? name : null;
}

/** The archives in which this machine has a folder. */
export function usedArchives(host: Host): string[] {
  const { archives } = readSideJson(machineFile(host));
  if (archives) return strings(archives);
  // Where the file has no list, a machine that has archived, but not in the default folder, used the configured one.
  const name = machineName(host);
  return name && !statOf(join(defaultFolder(host), name)) ? [archiveFolder(host)] : [];
}

/** Why the config file cannot tell where the archive is. Null if it can, or if there is none. */
function configFault(path: string): string | null {
  try {
    lstatSync(path);
  } catch (error) {
    return isMissing(error) ? null : causeOf(error);
  }
  try {
    const config: unknown = JSON.parse(readText(path));
    if (!isFields(config)) return 'it is not a JSON object';
    return config.archive === undefined || string(config.archive) ? null : '"archive" is not the name of a folder';
  } catch (error) {
    return error instanceof SyntaxError ? 'it is not valid JSON' : causeOf(error);
  }
}

/** Set if the configured folder has been used and holds no machine's folder now. An unmounted disk can leave it empty. */
export function lostArchive(host: Host): Skipped | null {
  const path = archiveFolder(host);
  if (path === defaultFolder(host) || !usedArchives(host).includes(path)) return null;
  let state = statOf(path) ? 'holds no archive now' : 'is missing';
  const inside = entriesOf(path, (_, cause) => {
    state = `cannot be read (${cause})`;
  });
  if (inside.some((each) => /-[0-9a-f]{8}$/.test(each))) return null;
  const reason = `config.json names this folder as the archive, but it ${state}; mount its disk, or correct the config`;
  return { path, reason, failed: true };
}

/** What keeps the user's archive out of reach, if anything does. */
export function archiveTrouble(host: Host): Skipped | null {
  const { config } = ownFiles(host);
  const fault = configFault(config);
  if (!fault) return lostArchive(host);
  return { path: config, reason: `${fault}, so an archive or a root that it names is not read`, failed: true };
}

/** As much of a text as every file system takes in a name. */
export const safeName = (text: string): string =>
  text
    .toLowerCase()
    .replace(/[^a-z0-9-]/g, '_')
    .slice(0, 48);
