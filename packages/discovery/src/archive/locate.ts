import { dirname, join, resolve } from 'node:path';
import { string } from '@vibe-replay/model';
import { readSideJson } from '../files.ts';
import { expandHome, type Host, ownFiles } from '../host.ts';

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

/** As much of a text as every file system takes in a name. */
export const safeName = (text: string): string =>
  text
    .toLowerCase()
    .replace(/[^a-z0-9-]/g, '_')
    .slice(0, 48);
