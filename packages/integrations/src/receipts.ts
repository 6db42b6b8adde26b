import { join } from 'node:path';
import { fields, isFields, string, strings } from '@vibe-replay/model';
import { DataFile, type Host, ownFiles, statOf, withLock } from '@vibe-replay/platform';

/** What installing had to make around an entry. Once empty, it looks no different from what the user had. */
export interface Receipt {
  /** Dotted paths in the JSON. */
  keys: string[];
  /** The file had no JSON: this is its blank text, or null if there was no file. */
  blank?: string | null;
  /** Innermost first. */
  folders: string[];
}

export type Receipts = Record<string, Receipt>;

function toReceipt(value: unknown): Receipt {
  const { keys, blank, folders } = fields(value);
  return { keys: strings(keys), blank: blank === undefined ? blank : string(blank), folders: strings(folders) };
}

function check(value: unknown): { version: number; files: Receipts } {
  const { files } = fields(value);
  if (!isFields(files)) throw new Error('it lists no files');
  return {
    version: 1,
    files: Object.fromEntries(Object.entries(files).map(([path, each]) => [path, toReceipt(each)])),
  };
}

const pathOf = (host: Host): string => join(ownFiles(host).data, 'integrations.json');

export const hasReceipts = (host: Host): boolean => statOf(pathOf(host)) !== null;

/** Runs `work` on the receipts, by each file's path, while no other run does. */
export function withReceipts<Result>(
  host: Host,
  work: (receipts: Receipts, save: () => void) => Result,
): Promise<Result> {
  const file = new DataFile(pathOf(host), { version: 1, files: {} }, check);
  return withLock(join(ownFiles(host).data, 'integrations.lock'), () => {
    const value = file.read();
    return work(value.files, () => file.write(value));
  });
}
