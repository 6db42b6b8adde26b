import { basename, dirname, join } from 'node:path';
import { type Description, toDescription } from '@vibe-replay/discovery';
import { type Fields, fields, list, parseJson, string, strings, whole } from '@vibe-replay/model';
import { readText, refuseOversized, Unreadable } from '@vibe-replay/platform';

export const ARCHIVE_VERSION = 1;

/** The most that one session's files may inflate to. */
export const MAX_SESSION_BYTES = 10_000_000_000;
const MAX_ENTRY_BYTES = 100_000_000;

export interface ArchivedFile {
  /** Where it was, as its own machine spells it. */
  path: string;
  size: number;
  mtimeMs: number;
  /** The hash of its content, which is in `<sha256>.gz` beside the entry. */
  sha256: string;
  gzipSize: number;
  /** It holds this session's share of the file at `path`. */
  excerpt?: true;
  /** The assistant no longer had it when this copy was made. */
  gone?: true;
}

/** A session as it stood at one time. */
export interface Copy {
  description: Description;
  /** The live session's stamp when it was copied. Another stamp means that it has changed. */
  stamp: string;
  /** The files that each have a record of the session, the main one first. */
  paths: [string, ...string[]];
  memo?: unknown;
  files: ArchivedFile[];
  /** Kept only for its bytes: the next copy has all of its conversation. */
  outgrown?: true;
}

/** What one machine has archived of one session: `session.json`. */
export interface Entry {
  version: number;
  source: string;
  assistant: string;
  host: string;
  /** Oldest first. An earlier one stays only if the next lacks something of it. */
  copies: [Copy, ...Copy[]];
}

function toFile(value: unknown): ArchivedFile | null {
  const { path, size, mtimeMs, sha256, gzipSize, excerpt, gone } = fields(value);
  if (typeof path !== 'string' || typeof sha256 !== 'string' || !/^[0-9a-f]{64}$/.test(sha256)) return null;
  if (typeof size !== 'number' || size < 0 || typeof mtimeMs !== 'number') return null;
  const marks = { excerpt: excerpt === true || undefined, gone: gone === true || undefined };
  return { path, size, mtimeMs, sha256, gzipSize: whole(gzipSize) ?? 0, ...marks };
}

function toCopy(value: unknown): Copy | null {
  const { stamp, memo, outgrown, ...rest }: Fields = fields(value);
  const description = toDescription(rest.description);
  const [main, ...others] = strings(rest.paths);
  const files = list(rest.files).map(toFile);
  if (!description || typeof stamp !== 'string' || !main || !files.every((file) => file !== null)) return null;
  return { description, stamp, paths: [main, ...others], memo, files, outgrown: outgrown === true || undefined };
}

export function readEntry(path: string): Entry {
  refuseOversized(path, MAX_ENTRY_BYTES);
  const { version, source, assistant, host, copies } = fields(parseJson(readText(path)));
  if ((whole(version) ?? 0) > ARCHIVE_VERSION)
    throw new Unreadable(path, 'a newer vibe-replay wrote it; update this one to read it');
  const [first, ...later] = list(copies).map(toCopy);
  if (typeof source !== 'string' || !first || !later.every((copy) => copy !== null))
    throw new Unreadable(path, 'it is damaged; move its folder out of the archive to start that session afresh');
  return {
    version: ARCHIVE_VERSION,
    source,
    assistant: string(assistant) ?? source,
    host: string(host) ?? basename(dirname(dirname(dirname(path)))),
    copies: [first, ...later],
  };
}

export const sizeOfFiles = (files: { size: number }[]): number => files.reduce((sum, { size }) => sum + size, 0);

export const mainFileOf = ({ files, paths }: Copy): ArchivedFile | undefined =>
  files.find(({ path }) => path === paths[0]);

export const latestCopy = ({ copies }: Entry): Copy => copies.at(-1) ?? copies[0];

/** Eight hex digits that come from a copy's content, so they are the same in every run and on every machine. */
export const copyTag = ({ files }: Copy): string =>
  files
    .reduce((sum, { sha256 }) => (sum + Number.parseInt(sha256.slice(0, 8), 16)) >>> 0, 0)
    .toString(16)
    .padStart(8, '0');

export const gzipPath = (entryPath: string, sha256: string): string => join(dirname(entryPath), `${sha256}.gz`);
