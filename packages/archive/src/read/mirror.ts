import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream, mkdirSync, mkdtempSync, rmSync, utimesSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import { Cache, NO_PROGRESS, type Progress, SOURCES } from '@vibe-replay/discovery';
import { fields, formatBytes, isInside, type Session, UserError } from '@vibe-replay/model';
import {
  causeOf,
  type Host,
  isFile,
  MAX_FILE_BYTES,
  makePrivateFolder,
  ownFiles,
  removeAbandoned,
  Unreadable,
} from '@vibe-replay/platform';
import { type ArchivedFile, type Copy, gzipPath, MAX_SESSION_BYTES, sizeOfFiles } from '../entry.ts';

const CHUNK_BYTES = 1 << 20;

/** Holds a folder for each archived session that is being read, named by the reader's process id. */
export const mirrorsFolder = (host: Host): string => join(ownFiles(host).cache, 'mirrors');

/** Removes what killed runs left inflated. */
export const sweepMirrors = (host: Host): void => removeAbandoned(mirrorsFolder(host), '');

/** The place of any machine's path below `root`. No path leads out of it. */
function below(root: string, path: string): string {
  const names = path.replace(/^([A-Za-z]):/, '$1').split(/[\\/]/);
  const forbidden = process.platform === 'win32' ? /^[. ]+$|[\0-\x1f<>:"|?*]/g : /^\.+$|\0/g;
  return join(root, ...names.map((name) => name.replace(forbidden, '_')));
}

/** Writes a file's content to what `open` gives, and throws unless it has the hash that was archived. */
async function inflate(entryPath: string, file: ArchivedFile, open: () => Writable, progress: Progress): Promise<void> {
  const gzip = gzipPath(entryPath, file.sha256);
  const damaged = (): Error =>
    new Unreadable(
      gzip,
      'it is damaged: its content is not what was archived; "vibe-replay archive --verify" mends what it can',
    );
  if (!isFile(gzip)) throw new Unreadable(gzip, 'it is missing; if the archive is synced, let that finish');
  async function* checked(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    const hash = createHash('sha256');
    let size = 0;
    for await (const chunk of chunks) {
      size += chunk.length;
      if (size > file.size) throw damaged();
      hash.update(chunk);
      progress.advance(chunk.length);
      yield chunk;
    }
    if (hash.digest('hex') !== file.sha256) throw damaged();
  }
  const chunkSize = Math.max(1024, Math.min(CHUNK_BYTES, Math.ceil(file.size)));
  await pipeline(createReadStream(gzip), createGunzip({ chunkSize }), checked, open()).catch((error: unknown) => {
    throw String(fields(error).code).startsWith('Z_') ? damaged() : error;
  });
}

/** Whether a file's content can be read back as it was archived. */
export function isSound(entryPath: string, file: ArchivedFile): Promise<boolean> {
  const nowhere = (): Writable => new Writable({ write: (_chunk, _encoding, done) => done() });
  return inflate(entryPath, file, nowhere, NO_PROGRESS).then(
    () => true,
    () => false,
  );
}

async function unpack(entryPath: string, file: ArchivedFile, target: string, progress: Progress): Promise<void> {
  mkdirSync(dirname(target), { recursive: true });
  await inflate(entryPath, file, () => createWriteStream(target, { mode: 0o600 }), progress);
  // Times pass through seconds in floating point, and must stay in their millisecond.
  const seconds = (Math.floor(file.mtimeMs) + Math.min(0.99, Math.max(0.01, file.mtimeMs % 1))) / 1000;
  utimesSync(target, seconds, seconds);
}

/** Inflates a copy into a private mirror of its original folders, for as long as `work` runs. */
export async function withMirror<Result>(
  entryPath: string,
  { files }: Copy,
  { host, progress }: { host: Host; progress: Progress },
  work: (mirrored: (path: string) => string) => Result | Promise<Result>,
): Promise<Result> {
  const size = sizeOfFiles(files);
  if (size > MAX_SESSION_BYTES)
    throw new Unreadable(entryPath, `it inflates to more than the limit of ${formatBytes(MAX_SESSION_BYTES)}`);
  const failures: string[] = [];
  // The temporary folder is for when the cache is read-only or full.
  const places = [
    { folder: mirrorsFolder(host), prefix: '' },
    { folder: tmpdir(), prefix: 'vibe-replay-mirror-' },
  ];
  for (const place of places) {
    removeAbandoned(place.folder, place.prefix);
    let root = '';
    try {
      try {
        makePrivateFolder(place.folder);
        root = mkdtempSync(join(place.folder, `${place.prefix}${process.pid}-`));
        progress.start('Unpacking', size);
        for (const file of files) await unpack(entryPath, file, below(root, file.path), progress);
      } catch (error) {
        if (!fields(error).syscall) throw error;
        failures.push(`${place.folder} (${causeOf(error)})`);
        continue;
      }
      return await work((path) => below(root, path));
    } finally {
      if (root) rmSync(root, { recursive: true, force: true });
    }
  }
  throw new UserError(`Cannot unpack ${dirname(entryPath)} into ${failures.join(' or ')}.`);
}

/** Reads an archived copy with the reader of its own assistant. */
export async function loadCopy(
  entryPath: string,
  sourceName: string,
  copy: Copy,
  { host, progress }: { host: Host; progress: Progress },
): Promise<Session> {
  const source = SOURCES.find(({ name }) => name === sourceName);
  if (!source) throw new Unreadable(entryPath, `this vibe-replay does not know "${sourceName}"; update it`);
  const { description, memo, paths, files } = copy;
  // The assistant's reader would refuse an oversized transcript too, but only after it had been unpacked.
  if (files.some(({ path, size }) => path === paths[0] && !path.endsWith('db') && size > MAX_FILE_BYTES))
    throw new Unreadable(entryPath, `its transcript is over the limit of ${formatBytes(MAX_FILE_BYTES)}`);
  return withMirror(entryPath, copy, { host, progress }, async (mirrored) => {
    if (source.reopen) return source.reopen({ description, memo, mirrored }, host);
    // A reader that goes by where the files are, or by others around them, cannot place the session from here.
    const place = (session: Session): Session =>
      session.project !== null && !isInside(session.project, mirrored(''))
        ? session
        : Object.assign(session, { project: description.project, remote: description.remote ?? null });
    const context = { host, progress, idPrefix: '', cache: new Cache(mirrored('cache')), place };
    const listings = (await source.open(mirrored(paths[0]), context)) ?? [];
    // A file that holds one session may know it by another id until it is read, as a fork's does.
    const listing = listings.length === 1 ? listings[0] : listings.find(({ id }) => id === description.id);
    if (!listing) throw new Unreadable(entryPath, 'its files do not hold that session');
    return listing.load(progress);
  });
}
