import { editsIn } from '../session/events.ts';
import type { FileChange, FileEdit, Session, SessionEvent, ToolOf } from '../session/types.ts';
import { pathKey } from '../text/paths.ts';
import { changesLineEndings, narrowed } from './hunks.ts';

/** Whether the session wrote all of a file. After an overwrite, a command such as `git checkout` can bring the old text back. */
const isOwn = ({ versions, status, changedOutside, knownBy }: FileChange): boolean =>
  (status === 'written' && !changedOutside && knownBy !== 'name') || versions?.[0]?.state === 'absent';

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

/** An assistant's answer to an edit can show a line more on each side than a diff does. More than this is a copy. */
const MOST_QUOTED_LINES = 4;

const textsOf = (text: string): string[] => text.split('\n').map((line) => line.trim());

/** Whether the answer to an edit quotes lines of the file's base that its hunks do not show. */
function quotesBase({ output, edits }: ToolOf<'edit'>, baseLines: (path: string) => Set<string>): boolean {
  const lines = textsOf((output ?? '').replace(/^ *\d+ ?[\t→|:]/gm, '')).filter((line) => /\w/.test(line));
  if (lines.length <= MOST_QUOTED_LINES) return false;
  return edits.some(({ path, hunks }) => {
    const base = baseLines(path);
    const shown = new Set(hunks.flatMap(({ diff }) => textsOf(diff.replace(/^./gm, ''))));
    return lines.filter((line) => base.has(line) && !shown.has(line)).length > MOST_QUOTED_LINES;
  });
}

/** A session with no more of the files that existed before it than the changed lines and their context. */
export function withoutWholeFiles(session: Session): Session {
  const own = new Set(session.changes.filter(isOwn).map(({ path }) => pathKey(path)));
  const deletesOld = ({ action, path, hunks }: FileEdit): boolean =>
    action === 'delete' && hunks.length > 0 && !own.has(pathKey(path));
  const bases = new Map(session.changes.map(({ path, versions }) => [pathKey(path), versions?.[0]?.splice.text]));
  const split = new Map<string, Set<string>>();
  const baseLines = (path: string): Set<string> => {
    const lines = split.get(path) ?? new Set(textsOf(bases.get(pathKey(path)) ?? ''));
    split.set(path, lines);
    return lines;
  };
  const deletedTexts = new Set<string>();
  const lean = (event: SessionEvent): SessionEvent => {
    if ('events' in event) return { ...event, events: event.events.map(lean) };
    if (!('edits' in event)) return event;
    const edits = editsIn(event).map((edit) => {
      if (!deletesOld(edit)) return { ...edit, hunks: edit.hunks.flatMap(narrowed) };
      for (const { diff } of edit.hunks) deletedTexts.add(diff);
      return { ...edit, hunks: [] };
    });
    if (event.kind !== 'edit') return { ...event, edits };
    if (event.outcome !== 'rejected' && quotesBase({ ...event, edits }, baseLines))
      return { ...event, edits, output: null, outputNote: 'The result, which quotes the file, was left out.' };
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
