import { hostAt, scratch, transcript, writeFiles } from '@vibe-replay/discovery/testing';
import { Library } from './library.ts';

export const uuid = (number) => `${String(number).padStart(8, '0')}-2222-4333-8444-555555555555`;

export const pathOf = (number) => `.claude/projects/-srv-app/${uuid(number)}.jsonl`;

/** Claude Code sessions numbered from 1, each an array of records. */
export const sessionFiles = (sessions, from = 1) =>
  Object.fromEntries(
    sessions.map((records, index) => [
      pathOf(from + index),
      transcript(records, { sessionId: uuid(from + index) }, `s${from + index}-`),
    ]),
  );

/** A scratch home with these sessions and other files. `open` gives its library as it is at that moment. */
export function homeWith(sessions, files = {}) {
  const home = scratch({ ...sessionFiles(sessions), ...files });
  const notices = [];
  const loaded = [];
  async function open() {
    const library = await Library.open(hostAt(home), { onNotice: (message) => notices.push(message) });
    for (const listing of library.listings) {
      const { load } = listing;
      listing.load = (progress) => {
        loaded.push(listing.id);
        return load(progress);
      };
    }
    return library;
  }
  return { home, open, notices, loaded, write: (more) => writeFiles(home, more) };
}
