import { isUtf8 } from 'node:buffer';
import { rmdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { UserError } from '@vibe-replay/model';
import { decode, entriesOf, type Host, statOf } from '@vibe-replay/platform';
import type { Change, Integration, Program, Status } from './integration.ts';
import { JsonDocument } from './json-document.ts';
import type { Launcher } from './launcher.ts';
import { hasReceipts, type Receipt, withReceipts } from './receipts.ts';
import { UserFile } from './user-file.ts';

/** How our entries sit in one kind of JSON file. */
export interface Entries {
  /** Dotted paths of the objects and lists that hold them, innermost first. */
  containers: string[];
  /** The `version` that the file must state. */
  version?: number;
  status(document: JsonDocument): Status;
  /** Adds what is missing and corrects what is there. */
  put(document: JsonDocument, launcher: Launcher): void;
  remove(document: JsonDocument): void;
}

function open(path: string): { file: UserFile; document: JsonDocument; blank: Receipt['blank'] } {
  const file = new UserFile(path);
  if (file.bytes && !isUtf8(file.bytes))
    throw new UserError(`${path} is left as it is: it is not UTF-8 text.\nSave it as UTF-8 and try again.`);
  const text = file.bytes && decode(file.bytes);
  if (text?.trim()) return { file, document: new JsonDocument(text, path), blank: undefined };
  return { file, document: new JsonDocument('{}\n', path), blank: text };
}

const missingFolders = (folder: string): string[] =>
  statOf(folder) || dirname(folder) === folder ? [] : [folder, ...missingFolders(dirname(folder))];

const isEmpty = (value: unknown): boolean => ['{}', '[]'].includes(JSON.stringify(value));

function install(path: string, entries: Entries, launcher: Launcher, host: Host): Promise<Change> {
  return withReceipts(host, (receipts, save): Change => {
    const { file, document, blank } = open(path);
    const before = document.text;
    const isNew = entries.status(document).state === 'absent';
    const keys = [...entries.containers, ...(entries.version ? ['version'] : [])].filter(
      (key) => document.get(key.split('.')) === undefined,
    );
    if (keys.includes('version')) document.set(['version'], entries.version);
    entries.put(document, launcher);
    if (document.text === before) return { outcome: 'unchanged' };
    if (isNew) receipts[path] = { keys, blank, folders: missingFolders(dirname(file.realPath)) };
    else receipts[path]?.keys.push(...keys);
    save();
    file.replace(document.text);
    return { outcome: isNew ? 'installed' : 'repaired' };
  });
}

/** Takes out our entries, and what was made only to hold them. False if there are none. */
function removeFrom(path: string, entries: Entries, { keys, blank }: Receipt): boolean {
  const { file, document } = open(path);
  if (entries.status(document).state === 'absent') return false;
  entries.remove(document);
  for (const key of entries.containers)
    if (keys.includes(key) && isEmpty(document.get(key.split('.')))) document.remove(key.split('.'));
  // The `version` that we added stays if the user has put entries of their own in the file since.
  const isVersionNeeded = entries.containers.some(
    (key) => !key.includes('.') && keys.includes(key) && document.get([key]),
  );
  if (keys.includes('version') && !isVersionNeeded) document.remove(['version']);
  file.replace(blank !== undefined && isEmpty(document.get([])) ? blank : document.text);
  return true;
}

async function uninstall(path: string, entries: Entries, host: Host): Promise<Change> {
  if (!hasReceipts(host) && entries.status(open(path).document).state === 'absent') return { outcome: 'unchanged' };
  return withReceipts(host, (receipts, save): Change => {
    const receipt: Receipt = receipts[path] ?? { keys: entries.containers, folders: [] };
    const wasThere = removeFrom(path, entries, receipt);
    // Also when the entries are gone already, since a killed run can have stopped here.
    for (const folder of receipt.folders) if (statOf(folder) && !entriesOf(folder).length) rmdirSync(folder);
    if (receipts[path]) {
      delete receipts[path];
      save();
    }
    return { outcome: wasThere ? 'removed' : 'unchanged' };
  });
}

export function inJsonConfig(place: Program & { path: string }, entries: Entries, host: Host): Integration {
  return {
    ...place,
    status: () => entries.status(open(place.path).document),
    install: (launcher) => install(place.path, entries, launcher, host),
    uninstall: () => uninstall(place.path, entries, host),
  };
}
