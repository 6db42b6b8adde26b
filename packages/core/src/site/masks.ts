import { type FileChange, flatten, type Session, type SessionEvent } from '@vibe-replay/model';
import { eachString } from '@vibe-replay/privacy';

/** What stands in for hidden text: a mask, a left-out line, or the `~` of a home folder. */
const STAND_IN = /\[masked:\w+\]|\[left out\]|~/;

function linesIn(value: unknown): Set<string> {
  const lines = new Set<string>();
  eachString({ value }, (text) => {
    for (const line of text.split('\n')) lines.add(line);
  });
  return lines;
}

const openingOf = (line: string): string => line.split(STAND_IN, 1)[0] ?? '';

/**
 * Whether `after` has text where `before` has a mask. The sign is a masked line that is gone, and a line that opens in
 * the same way and says something new. Further masks say nothing new, and a line that was only added replaces none.
 */
function fillsMask(before: unknown, after: unknown): boolean {
  const old = linesIn(before);
  const masked = [...old].filter((line) => STAND_IN.test(line));
  if (!masked.length) return false;
  const now = linesIn(after);
  const lostOpenings = [...new Set(masked.filter((line) => !now.has(line)).map(openingOf))];
  if (!lostOpenings.length) return false;
  const oldText = [...old].join('\n');
  return [...now].some((line) => {
    if (old.has(line) || line.split(STAND_IN).every((piece) => oldText.includes(piece))) return false;
    const opening = openingOf(line);
    return lostOpenings.some((lost) => opening.startsWith(lost) || (opening !== line && lost.startsWith(opening)));
  });
}

/** As `showsMaskedText`, for the texts of a review, which are the same in every copy but for their masks. */
export const showsMaskedLine = (copy: Session, update: Session): boolean => fillsMask(copy, update);

/** The parts of an event that say the same however far the session goes on. */
function settledParts(event: SessionEvent, isRunning: boolean): unknown[] {
  if (event.type !== 'tool') return [{ ...event, events: [] }];
  // Inside a call's arguments no name is exempt from masking, which `eachString` tells by the key `input`.
  const { input, output, ...details } = event;
  return isRunning ? [{ input }] : [{ input }, output, { ...details, events: [] }];
}

/** What the changes show of files as they were before the session. The rest is in the steps, and later ones alter it. */
const earlierText = (changes: FileChange[]): string[] =>
  changes.flatMap(({ hunks, versions }) => [
    versions?.[0]?.splice.text ?? '',
    ...hunks.flatMap(({ diff }) => diff.split('\n').flatMap((line) => (line[0] === '+' ? [] : line.slice(1)))),
  ]);

/** Whether an update shows a text that is masked in the copy. The masked values are not needed, and nowhere stored. */
export function showsMaskedText(copy: Session, update: Session): boolean {
  const events = flatten(update.events);
  const byId = new Map(events.map((event) => [event.id, event]));
  const byStep = new Map(events.map((event) => [event.step, event]));
  const showsInStep = (before: SessionEvent): boolean => {
    const after = byId.get(before.id) ?? byStep.get(before.step);
    if (after?.type !== before.type) return false;
    const isRunning = before.type === 'tool' && before.outcome === 'unknown' && before.output === null;
    const parts = settledParts(after, isRunning);
    return settledParts(before, isRunning).some((part, index) => fillsMask(part, parts[index]));
  };
  const details = ['project', 'remote', 'branch', 'models', 'notes', 'warnings'] as const;
  return (
    flatten(copy.events).some(showsInStep) ||
    details.some((name) => fillsMask(copy[name], update[name])) ||
    fillsMask(earlierText(copy.changes), earlierText(update.changes))
  );
}
