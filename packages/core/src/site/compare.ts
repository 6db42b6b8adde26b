import { type FileChange, flatten, isMarker, type Session, type SessionEvent } from '@vibe-replay/model';
import { showsMaskedText } from './masks.ts';

/** A way in which an update shares more than the copy that it would replace. */
export type Excess = 'steps' | 'content' | 'images' | 'whole-files' | 'masked-text';

const stepsOf = ({ events }: Session): SessionEvent[] => flatten(events).filter((event) => !isMarker(event));

const imagesOf = (event: SessionEvent): string[] => ('images' in event ? event.images : []);

/** Whether a step has any of what `--omit` takes from one. */
function contentsOf(event: SessionEvent): boolean[] {
  if (event.type === 'compaction') return [!!event.summary];
  if (event.type === 'notice') return [!!event.detail];
  if (event.type === 'command') return [!!event.output && event.output !== '[left out]'];
  if (event.type !== 'tool') return [];
  return [!!event.output, event.kind === 'edit' && event.edits.some(({ hunks }) => hunks.length > 0)];
}

/** Whether it holds a file as it stood before the session. */
const hasBase = ({ versions }: FileChange): boolean => versions?.[0]?.state === 'known';

/** Whether the update has steps that the copy lacks. */
export function hasNewSteps(copy: Session, update: Session): boolean {
  const ids = new Set(stepsOf(copy).map(({ id }) => id));
  return stepsOf(update).some(({ id }) => !ids.has(id));
}

/** What the update has of all that was left out of the copy. */
function restoredIn(copy: Session, update: Session): Excess[] {
  if (!copy.leftOut.length) return [];
  const lacksSteps = flatten(copy.events).some(isMarker);
  // With the same kinds of content left out of both, what is new comes from the session having gone on.
  const leavesOutAlike = copy.leftOut.every((note) => update.leftOut.includes(note));
  const before = new Map(stepsOf(copy).map((event) => [event.id, event]));
  const found = new Set<Excess>();
  for (const event of stepsOf(update)) {
    const old = before.get(event.id);
    if (!old) {
      if (lacksSteps) found.add('steps');
      else if (!leavesOutAlike) found.add('content');
      continue;
    }
    const wasRunning = old.type === 'tool' && old.outcome === 'unknown';
    if (wasRunning && leavesOutAlike) continue;
    if (imagesOf(event).some((id) => !imagesOf(old).includes(id))) found.add('images');
    const had = contentsOf(old);
    if (contentsOf(event).some((has, index) => has && !had[index])) found.add('content');
    // An omission can also take only a part of a text, such as an image in a `data:` address.
    if (!leavesOutAlike && isLonger(event, old)) found.add('content');
  }
  return [...found];
}

/** Masks are not counted, since a mask can be longer than the text that it hides. */
function isLonger(event: SessionEvent, old: SessionEvent): boolean {
  const lengthOf = (each: SessionEvent): number =>
    JSON.stringify({ ...each, events: [], images: [], outputNote: '' }).replace(/\[masked:\w+\]/g, '').length;
  return lengthOf(event) > lengthOf(old);
}

function addsWholeFiles(copy: Session, update: Session): boolean {
  // A file is known by its first step, since its path can be masked differently.
  const firstSteps = (changes: FileChange[]) => new Set(changes.map(({ steps }) => steps[0]));
  const edited = firstSteps(copy.changes);
  const whole = firstSteps(copy.changes.filter(hasBase));
  return [...firstSteps(update.changes.filter(hasBase))].some((step) => edited.has(step) && !whole.has(step));
}

/**
 * How an update shares more than a copy of the same session, judged from the two alone. A session that has only gone on
 * shares no more, unless steps were left out of the copy. Titles are not compared: an update keeps the copy's.
 */
export function excessOver(copy: Session, update: Session): Excess[] {
  const excess = restoredIn(copy, update);
  if (addsWholeFiles(copy, update)) excess.push('whole-files');
  if ((copy.masked && !update.masked) || showsMaskedText(copy, update)) excess.push('masked-text');
  return excess;
}
