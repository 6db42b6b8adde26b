import { rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Found, SearchContext, Skipped } from '@vibe-replay/discovery';
import { fields, formatBytes, grouped, plural, records } from '@vibe-replay/model';
import {
  causeOf,
  entriesOf,
  type Host,
  MAX_FILE_BYTES,
  makePrivateFolder,
  readSideJson,
  sha256,
  stampOf,
  statOf,
  writeAtomically,
} from '@vibe-replay/platform';
import { findInFolder, UNKNOWN_FORMAT } from '../folder.ts';
import { cacheOf, ORIGIN_NAME } from './locate.ts';
import { type Copy, checkpointRefs, type Survey, survey } from './survey.ts';

type Gap = Omit<Skipped, 'path'>;

/** Some readers take a session's id from its file's name. An id is anybody's text, so an odd one is replaced. */
const fileNameOf = (id: string): string => `${/^[\w-]{8,100}$/.test(id) ? id : sha256(id).slice(0, 32)}.jsonl`;

/** The longest copy of each session that the clone has, and what is left out. */
function longestCopies({ copies, absent }: Survey): { longest: Copy[]; gaps: Gap[] } {
  const longest: Copy[] = [];
  const gaps: Gap[] = [];
  let lacking = 0;
  let blank = 0;
  for (const [id, all] of grouped(copies, ({ sessionId }) => sessionId)) {
    const [best] = all.filter(({ size }) => size).sort((a, b) => (b.size ?? 0) - (a.size ?? 0));
    if (all.some(({ size, time }) => size === null && time >= (best?.time ?? ''))) lacking++;
    else if (!best) blank++;
    if ((best?.size ?? 0) > MAX_FILE_BYTES)
      gaps.push({ reason: `session ${id} is over the limit of ${formatBytes(MAX_FILE_BYTES)}`, failed: true });
    else if (best) longest.push(best);
  }
  const lacks = 'this clone lacks the git objects of';
  if (absent.size) gaps.push({ reason: `${lacks} ${plural(absent.size, 'checkpoint')}`, failed: true });
  if (lacking) gaps.push({ reason: `${lacks} the latest checkpoint of ${plural(lacking, 'session')}`, failed: true });
  if (blank) gaps.push({ reason: `the checkpoints of ${plural(blank, 'session')} hold no transcript`, failed: false });
  return { longest, gaps };
}

/** The next pieces from git, as one file. Entire splits between lines, and can drop the line break. */
function* joined(count: number, contents: Iterator<[string, Buffer]>): Generator<Buffer | string> {
  let endsRecord = false;
  for (let index = 0; index < count; index++) {
    const piece: Buffer = contents.next().value[1];
    if (endsRecord && piece.toString('latin1', 0, 1) === '{') yield '\n';
    yield piece;
    endsRecord = piece.toString('latin1', piece.length - 1) === '}';
  }
}

/** Brings a folder of transcripts in the cache up to date with the repository. */
function extract(host: Host, common: string, refs: string[], folder: string): Gap[] {
  const indexFile = join(folder, '..', 'index.json');
  const index = readSideJson(indexFile);
  const known = fields(index.files);
  // A fetch can bring missing objects without moving a ref.
  const stamp = sha256([...refs, stampOf(join(common, 'objects', 'pack'))]);
  if (index.stamp === stamp && Object.keys(known).every((name) => statOf(join(folder, name))))
    return records(index.gaps).map(({ reason, failed }) => ({ reason: String(reason), failed: failed === true }));

  const found = survey(host, common, refs);
  const { longest, gaps } = longestCopies(found);
  const files = Object.fromEntries(longest.map(({ sessionId, pieces }) => [fileNameOf(sessionId), pieces.join()]));
  const due = longest.filter(({ sessionId }) => {
    const name = fileNameOf(sessionId);
    return known[name] !== files[name] || !statOf(join(folder, name));
  });
  writeAtomically(join(folder, '..', ORIGIN_NAME), [common], { isCache: true });
  makePrivateFolder(folder);
  const contents = found.objects.read(due.flatMap(({ pieces }) => pieces));
  for (const { sessionId, pieces } of due)
    writeAtomically(join(folder, fileNameOf(sessionId)), joined(pieces.length, contents), { isCache: true });
  for (const path of entriesOf(folder))
    if (path.endsWith('.jsonl') && !files[basename(path)]) rmSync(path, { force: true });
  writeAtomically(indexFile, [JSON.stringify({ stamp, files, gaps })], { isCache: true });
  return gaps;
}

/** The sessions in a repository's checkpoints. Null if it has none after all. */
export async function findInCheckpoints(common: string, context: SearchContext): Promise<Found | null> {
  const { host } = context;
  const folder = join(cacheOf(host, common), 'sessions');
  let gaps: Gap[];
  try {
    const refs = checkpointRefs(host, common);
    if (!refs.length) {
      rmSync(cacheOf(host, common), { recursive: true, force: true });
      return null;
    }
    gaps = extract(host, common, refs, folder);
  } catch (error) {
    gaps = [{ reason: `its checkpoints cannot be read: ${causeOf(error)}`, failed: true }];
  }
  const { listings = [], skipped = [] } = statOf(folder) ? await findInFolder(folder, context) : {};
  // Every one of these files is a session, so one that no reader knows is missing from the list.
  for (const skip of skipped) skip.failed ||= skip.reason === UNKNOWN_FORMAT;
  return {
    listings,
    places: [{ path: common, exists: true, sessions: listings.length }],
    skipped: [...gaps.map((gap) => ({ path: common, ...gap })), ...skipped],
  };
}
