import { changesLineEndings, narrowed } from './hunks.ts';
import { pathKey } from './paths.ts';
import type { FileChange, FileEdit, Session, SessionEvent } from './types.ts';

/** Whether the session wrote all of a file. After an overwrite, a command such as `git checkout` can bring the old text back. */
const isOwn = ({ versions, status, changedOutside }: FileChange): boolean =>
  (status === 'written' && !changedOutside) || versions?.[0]?.state === 'absent';

function withoutBase(change: FileChange): FileChange {
  if (isOwn(change)) return change;
  const lean = { ...change, versions: null };
  // The diff of a deletion is the whole file, as is that of a change from CRLF to LF. Their counts stay.
  if (change.status === 'deleted' && change.hunks.length) return { ...lean, hunks: [], trimmed: true };
  const trimmed = change.hunks.some(changesLineEndings);
  if (change.basis === 'net' && !trimmed) return lean;
  const hunks = change.hunks.flatMap((hunk) => narrowed(hunk).map((part) => ({ ...part, steps: hunk.steps })));
  return { ...lean, hunks, trimmed: change.trimmed || trimmed };
}

/** A file's base can hold much that the conversation never showed, so only files that the session wrote stay whole. */
export const withoutBases = (changes: FileChange[]): FileChange[] => changes.map(withoutBase);

/** A session with no more of the files that existed before it than the changed lines and their context. */
export function withoutWholeFiles(session: Session): Session {
  const own = new Set(session.changes.filter(isOwn).map(({ path }) => pathKey(path)));
  const deletesOld = ({ action, path, hunks }: FileEdit): boolean =>
    action === 'delete' && hunks.length > 0 && !own.has(pathKey(path));
  const deletedTexts = new Set<string>();
  const lean = (event: SessionEvent): SessionEvent => {
    if ('events' in event) return { ...event, events: event.events.map(lean) };
    if (event.type !== 'tool' || event.kind !== 'edit') return event;
    const edits = event.edits.map((edit) => {
      if (!deletesOld(edit)) return { ...edit, hunks: edit.hunks.flatMap(narrowed) };
      for (const { diff } of edit.hunks) deletedTexts.add(diff);
      return { ...edit, hunks: [] };
    });
    if (!event.edits.some(deletesOld)) return { ...event, edits };
    return { ...event, edits, outputNote: 'The text of the deleted file was left out.' };
  };
  const events = session.events.map(lean);
  // A change that is told edit by edit repeats the deletion's hunk, though the file was written again.
  const changes = withoutBases(session.changes).map((change) => {
    const hunks = change.hunks.filter(({ diff }) => !deletedTexts.has(diff));
    return hunks.length < change.hunks.length ? { ...change, hunks, trimmed: true } : change;
  });
  return { ...session, events, changes };
}
