import { fields, parseJson } from '@vibe-replay/model';
import type { Review } from '@vibe-replay/model/review';
import { decode, type Host, MAX_TEXT_BYTES, readHead, readText, statOf } from '@vibe-replay/platform';
import { HEAD_BYTES, META, metaIn, opensReplay } from '@vibe-replay/replay-file';
import type { Listing, Reader } from '../../kit/source.ts';

const head = (path: string): string => decode(readHead(path, HEAD_BYTES));

export const isReplayFile = (path: string): boolean => opensReplay(head(path));

export const isEncrypted = (path: string): boolean => metaIn(head(path), META.lock) !== null;

export const isReviewFile = (path: string): boolean =>
  !!statOf(path)?.isFile() && isReplayFile(path) && metaIn(head(path), META.review) !== null;

/** A review's diff, and its sessions. */
export const openReview = async (path: string, host: Host): Promise<{ review: Review; listings: Listing[] }> =>
  (await import('./read.ts')).openReview(path, host);

/** Whether a replay holds what no session can give again. An encrypted one does not tell. */
export const mayHaveComments = (path: string): boolean =>
  isEncrypted(path) || metaIn(head(path), META.comments) !== null;

/** How an export opens as it is written. An assistant's own records have a version too, but it is a string. */
const OPENING = /^\s*\{\s*"(?:version":\s*\d+,\s*"id|assistant":\s*"[^"]*",\s*"branch)":/;
/** A field of every export, and of no assistant's file. */
const OWN_FIELD = 'usageIsPartial';
const FIELDS = new Set(
  `assistant branch changes comments events forkOf id images leftOut masked models notes overview project remote
  reportedCostUsd source startCommit startedAt stats title updatedAt usage ${OWN_FIELD} version warnings`.split(/\s+/),
);

/** Keys can be in any order, so a file that opens with one of an export's is read to tell. */
export function isJsonExport(path: string): boolean {
  const opening = head(path);
  if (OPENING.test(opening)) return true;
  const firstKey = /^\s*\{\s*"([^"]*)"/.exec(opening)?.[1];
  if (firstKey === undefined || !(FIELDS.has(firstKey) || opening.includes(`"${OWN_FIELD}"`))) return false;
  if ((statOf(path)?.size ?? 0) > MAX_TEXT_BYTES) return false;
  const text = readText(path);
  if (!text.includes(`"${OWN_FIELD}"`)) return false;
  return OWN_FIELD in fields(parseJson(text) ?? parseJson(text.trimStart().split('\n', 1)[0] ?? ''));
}

// Checking a stored session needs the schema library, which other commands need not load.
export const replayFile: Reader = {
  open: async (path, { host }) => (isReplayFile(path) ? (await import('./read.ts')).openReplay(path, host) : null),
};

export const jsonExport: Reader = {
  open: async (path) => (isJsonExport(path) ? (await import('./read.ts')).openJson(path) : null),
};
