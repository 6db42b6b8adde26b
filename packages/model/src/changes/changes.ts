import { appliedEdits, liveEvents } from '../session/events.ts';
import type { FileChange, FileEdit, FileVersion, SessionEvent } from '../session/types.ts';
import { isScratch } from '../text/file-kinds.ts';
import { isInside, pathKey } from '../text/paths.ts';
import type { Content, Contents } from './contents.ts';
import { FileHistory } from './file-history.ts';
import { fileHunks } from './hunks.ts';
import { Reads } from './reads.ts';
import { applySplice } from './splice.ts';

const kept = new WeakMap<SessionEvent[], Contents>();

/** Shell commands are read after their session is, and their edits need the same whole files as the others. */
export function keepContents(events: SessionEvent[], contents: Contents): void {
  kept.set(events, contents);
}

/** Given once, so that they can be freed. A stored session has none. */
export function takeContents(events: SessionEvent[]): Contents | undefined {
  const contents = kept.get(events);
  kept.delete(events);
  return contents;
}

/** Calls and commands by time: parallel sub-agents are stored one after another, but ran side by side. */
export function callsByTime(events: SessionEvent[]): SessionEvent[] {
  const calls = liveEvents(events).filter(({ type }) => type === 'tool' || type === 'command');
  const nested = calls.some(({ step }) => step.includes('.'));
  const timed = calls.every((call) => call.time && !call.timeInferred);
  return nested && timed ? calls.sort((a, b) => Date.parse(a.time ?? '') - Date.parse(b.time ?? '')) : calls;
}

/** Gives a move or a copy the content of its source, where that is known. */
function fillCopy(edit: FileEdit, after: string | undefined, contents: Contents): void {
  if (after === undefined) return;
  edit.knownBy = 'command';
  edit.hunks = fileHunks('', after);
  contents.record(edit, { after });
}

/** The project's files come first. */
export function sortedChanges(changes: FileChange[], project: string | null): FileChange[] {
  const keyOf = ({ path }: FileChange): string => (project && isInside(path, project) ? '0' : '1') + pathKey(path);
  return changes
    .map((change) => ({ change, key: keyOf(change) }))
    .sort((a, b) => (a.key < b.key ? -1 : 1))
    .map(({ change }) => change);
}

/**
 * What is different in each file now, or in those whose keys are in `only`.
 * Failed, rejected and abandoned edits do not count; sub-agents' do.
 */
export function changesOf(
  events: SessionEvent[],
  contents: Contents,
  project: string | null,
  only?: Set<string>,
): FileChange[] {
  const files = new Map<string, FileHistory>();
  const reads = new Reads();
  /** The files whose last edit no unknown command has followed. */
  const settled = new Set<string>();
  for (const event of callsByTime(events)) {
    const mayChangeAny = 'kind' in event && ['shell', 'mcp'].includes(event.kind) && !contents.contained.has(event);
    if (mayChangeAny) {
      reads.forgetAll();
      settled.clear();
    }
    for (const edit of appliedEdits(event)) {
      const key = pathKey(edit.path);
      if (!edit.path || contents.isIgnored(edit.path) || (only && !only.has(key))) continue;
      if (edit.from) fillCopy(edit, files.get(pathKey(edit.from))?.ownContent, contents);
      const file = files.get(key) ?? new FileHistory(edit, reads.whole(edit.path), contents);
      reads.forget(edit.path);
      files.set(key, file);
      file.apply(edit, event);
      settled.add(key);
    }
    const read = contents.reads.get(event);
    if (!read) continue;
    reads.add(read);
    const file = settled.has(pathKey(read.path)) ? files.get(pathKey(read.path)) : undefined;
    const whole = file?.isUnknown && reads.whole(read.path);
    if (whole) file.see(whole);
  }
  // A command's output that another command cleared away was never part of the project.
  const wasPassing = ({ status, removedAt, versions }: FileChange): boolean =>
    !!removedAt && status !== 'deleted' && !versions?.some(({ state }) => state === 'known');
  const changes = [...files.values()]
    .map((file) => file.change())
    .filter((change) => !isScratch(change.path, project) && !wasPassing(change));
  return sortedChanges(changes, project);
}

/** The file's content at one of its versions. */
export function contentAt(versions: FileVersion[], index: number): Content {
  const state = versions[index]?.state;
  if (state !== 'known') return state === 'absent' ? null : undefined;
  return versions.slice(0, index + 1).reduce((content, { splice }) => applySplice(content, splice), '');
}
