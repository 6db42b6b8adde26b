import {
  editsIn,
  flatten,
  isMarker,
  markerId,
  type Notice,
  opensTurn,
  plural,
  type Session,
  type SessionEvent,
  UserError,
  withAgentsRecounted,
} from '@vibe-replay/model';
import { folderFilter } from './folders.ts';
import { OMISSION_NOTES, type Omission, omitFrom, withoutEditText, withoutImagesInText } from './omit.ts';
import { changesOfPrefix, isPrefix } from './prefix.ts';
import { inRanges, type Range } from './ranges.ts';
import { retellingFilter } from './retellings.ts';
import { linesWrittenBy, trimChanges, withoutContext } from './trim-diffs.ts';

export interface Selection {
  /** Steps of the main thread, each with all that it holds. */
  steps?: Range[];
  turns?: Range[];
  omit?: Omission[];
  /** Single steps to leave out, nested ones too. */
  droppedSteps?: string[];
  droppedImages?: string[];
}

const lastStepOf = (event: SessionEvent): string => (isMarker(event) && event.span?.lastStep) || event.step;

/** How many turns open at an event. An excerpt's markers keep the count true. */
const turnsAt = (event: SessionEvent, next: SessionEvent | undefined): number =>
  isMarker(event) ? (event.span?.turns ?? 0) : Number(opensTurn(event, next));

function refusePastEnd(ranges: Range[], last: number, noun: string): void {
  const past = ranges.find(([first]) => first > last);
  if (past) throw new UserError(`There is no ${noun} ${past[0]}: the session ends at ${noun} ${last}.`);
}

/** The steps that a selection leaves out, without those nested in them. */
function unwantedSteps(events: SessionEvent[], { steps, turns, droppedSteps = [] }: Selection): Set<string> {
  if (!steps && !turns) return new Set(droppedSteps);
  let turn = 0;
  const outside = events.filter((event, index) => {
    turn += turnsAt(event, events[index + 1]);
    return (steps && !inRanges(steps, Number(event.step))) || (turns && !inRanges(turns, Math.max(1, turn)));
  });
  if (steps) refusePastEnd(steps, Number(events.map(lastStepOf).at(-1) ?? 0), 'step');
  if (turns) refusePastEnd(turns, Math.max(1, turn), 'turn');
  return new Set([...outside.map(({ step }) => step), ...droppedSteps]);
}

/** Puts one marker in place of each run of unwanted events, and collects them in `removed`. */
function cut(events: SessionEvent[], unwanted: Set<string>, removed: SessionEvent[]): SessionEvent[] {
  const kept: SessionEvent[] = [];
  let marker: Notice | null = null;
  for (const [index, event] of events.entries()) {
    const { step } = event;
    if (!unwanted.has(step)) {
      marker = null;
      // A summary retells all that came before it.
      if (event.type === 'compaction' && removed.length) kept.push({ ...event, summary: null });
      else kept.push('events' in event ? { ...event, events: cut(event.events, unwanted, removed) } : event);
      continue;
    }
    removed.push(event);
    const last = lastStepOf(event);
    if (!marker) {
      marker = { type: 'notice', id: markerId(step), step, time: null, kind: 'leftOut', text: '', detail: null };
      kept.push(marker);
    }
    marker.span = { lastStep: last, turns: (marker.span?.turns ?? 0) + turnsAt(event, events[index + 1]) };
    marker.text = marker.step === last ? `Step ${step} was left out` : `Steps ${marker.step}–${last} were left out`;
  }
  return kept;
}

const mapEvents = (events: SessionEvent[], change: (event: SessionEvent) => SessionEvent | []): SessionEvent[] =>
  events.flatMap((event) => change('events' in event ? { ...event, events: mapEvents(event.events, change) } : event));

/** When these steps took place. Where none has a time, the session's own stand. */
function periodOf(events: SessionEvent[]): Partial<Session> {
  const times = events.flatMap(({ time }) => time ?? []).sort();
  return times.length ? { startedAt: times[0], updatedAt: times.at(-1) } : {};
}

/** The session without what is not selected. Steps keep their numbers. A title may be cleared, for `titleOf` to fill. */
export function select(session: Session, selection: Selection): Session {
  const { omit = [], droppedImages = [] } = selection;
  const unwanted = unwantedSteps(session.events, selection);
  if (!unwanted.size && !omit.length && !droppedImages.length) return session;

  const removed: SessionEvent[] = [];
  const remaining = cut(session.events, unwanted, removed);
  const hidesText = omit.includes('tool-output') || omit.includes('file-contents');
  // Nothing in a prefix can retell what came after it.
  const mayRetell = removed.length > 0 && !isPrefix(session, removed);
  const trimsDiffs = hidesText || mayRetell;
  const hidden = linesWrittenBy(mayRetell ? removed : []);
  const withoutRetold = retellingFilter(mayRetell ? removed : [], remaining);
  const withoutFolders = folderFilter(mayRetell ? removed : [], remaining);
  const keepsImage = (id: string): boolean => !omit.includes('images') && !droppedImages.includes(id);

  const events = mapEvents(remaining, (whole) => {
    if (whole.type === 'thinking' && omit.includes('thinking')) return [];
    if (whole.type === 'compaction' && hidesText) return { ...whole, summary: null };
    let event = withoutFolders(withoutRetold(omitFrom(whole, omit)));
    if (trimsDiffs && 'edits' in event) {
      const edits = editsIn(event).map((edit) => ({
        ...edit,
        // What a copy holds may be the work of a step that is left out.
        hunks: edit.from && mayRetell ? [] : edit.hunks.flatMap((hunk) => withoutContext(hunk, hidden)),
      }));
      event = { ...(event.kind === 'edit' ? withoutEditText(event) : event), edits };
    }
    return 'images' in event ? { ...event, images: event.images.filter(keepsImage) } : event;
  });

  if (session.events.length && events.every(isMarker)) throw new UserError('That leaves no step to share.');

  const changes = omit.includes('file-contents')
    ? trimChanges(session.changes, remaining, hidden).map((change) => ({
        ...change,
        hunks: [],
        versions: null,
        trimmed: true,
      }))
    : trimsDiffs
      ? trimChanges(session.changes, events, hidden)
      : removed.length
        ? changesOfPrefix(session.changes, events)
        : session.changes;
  const all = flatten(events);
  const ids = new Set(all.map(({ id }) => id));
  const shownImages = new Set(all.flatMap((event) => ('images' in event ? event.images : [])));
  const removedSteps = new Set(flatten(removed).map(({ step }) => step));
  const notes = [
    ...(removed.length ? ['Some steps were left out, and every figure covers only the rest.'] : []),
    ...omit.map((kind) => OMISSION_NOTES[kind]),
    ...(droppedImages.length && !omit.includes('images')
      ? [`${plural(droppedImages.length, 'image was', 'images were')} left out.`]
      : []),
  ];
  const chosen: Session = {
    ...session,
    // A recorded title sums up the whole session, as the client's own total does.
    ...(mayRetell && { title: '' }),
    ...(removed.length > 0 && {
      ...periodOf(all),
      notes: withAgentsRecounted(session.notes, events),
      reportedCostUsd: null,
      usage: session.usage.filter(({ step }) => step && !removedSteps.has(step)),
    }),
    leftOut: [...new Set([...session.leftOut, ...notes])],
    comments: session.comments.filter(({ event }) => ids.has(event)),
    events,
    changes,
    images: session.images.filter(({ id }) => shownImages.has(id)),
  };
  return omit.includes('images') ? withoutImagesInText(chosen) : chosen;
}
