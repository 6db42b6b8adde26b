import {
  applySplice,
  Blame,
  contentAt,
  countLines,
  type FileChange,
  type FileVersion,
  flatten,
  isMarker,
  netHunks,
  type Session,
  type SessionEvent,
  spliceBetween,
} from '@vibe-replay/model';
import { trimChanges } from './trim-diffs.ts';

/** Whether all that is removed came after all that is kept. A sub-agent in the background can outlast later steps. */
export function isPrefix({ events, changes }: Session, removed: SessionEvent[]): boolean {
  const gone = new Set(flatten(removed).map(({ step }) => step));
  const endsWithGone = (steps: string[]): boolean =>
    steps.every((step, index) => gone.has(step) || !gone.has(steps[index - 1] ?? ''));
  const own = flatten(events).filter((event) => !isMarker(event));
  return endsWithGone(own.map(({ step }) => step)) && changes.every(({ steps }) => endsWithGone(steps));
}

/** The net diff from a file's first version to its last, if every one is known. */
function netOf(versions: FileVersion[]): Partial<FileChange> {
  if (versions.some(({ state }) => state === 'unknown')) return {};
  const base = contentAt(versions, 0) ?? '';
  const blame = new Blame(base);
  let content = base;
  for (const { step, splice } of versions.slice(1)) {
    const next = applySplice(content, splice);
    blame.apply(spliceBetween(content, next), step);
    content = next;
  }
  const hunks = netHunks(base, content).map((hunk) => ({ ...hunk, steps: blame.stepsOf(hunk) }));
  return { basis: 'net', trimmed: false, hunks, ...countLines(hunks) };
}

/** Each file as it stood at the end of a prefix, with nothing of the edits after it. */
export function changesOfPrefix(changes: FileChange[], kept: SessionEvent[]): FileChange[] {
  const keptSteps = new Set(flatten(kept).flatMap((event) => (isMarker(event) ? [] : event.step)));
  const byEdits = new Map(trimChanges(changes, kept, new Set()).map((change) => [change.path, change]));
  return changes.flatMap((change): FileChange[] => {
    const partial = byEdits.get(change.path);
    if (!partial) return [];
    if (partial.steps.length === change.steps.length) return [{ ...change, removedAt: partial.removedAt }];
    const versions = change.versions?.filter(({ step }) => !step || keptSteps.has(step));
    if (!versions) return [partial];
    const isGone = versions.at(-1)?.state === 'absent';
    const status = isGone ? 'deleted' : versions[0]?.state === 'absent' ? 'created' : partial.status;
    // A change by something else would be put down to a step in a net diff.
    return [{ ...partial, status, versions, ...(!change.changedOutside && netOf(versions)) }];
  });
}
