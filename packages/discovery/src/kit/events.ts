import type { Command } from '@vibe-replay/model';
import { at, type Prompt, type SessionEvent, type UsageDraft } from '@vibe-replay/model';

/** The steps and requests that every reader makes. The model's builder has notices and compactions. */

export const promptEvent = (
  id: string,
  time: string | null,
  text: string,
  images: string[] = [],
  midTurn = false,
): Prompt => ({ type: 'prompt', ...at(id, time), text, images, midTurn });

/** A slash command that the user typed. */
export function slashEvent(id: string, time: string | null, text: string, images: string[] = []): Command {
  return { type: 'command', ...at(id, time), kind: 'slash', text, images, output: null };
}

/** A shell command that the user ran. */
export function shellEvent(id: string, time: string | null, text: string, output: string | null): Command {
  return { type: 'command', ...at(id, time), kind: 'shell', text, images: [], output };
}

/** A reply or a thought, unless it is blank. */
export const proseEvents = (
  type: 'reply' | 'thinking',
  id: string,
  time: string | null,
  text: string | null,
): SessionEvent[] => (text?.trim() ? [{ type, ...at(id, time), text }] : []);

/** Folds the events from an index on into an abandoned branch. */
export function abandonFrom(events: SessionEvent[], index: number, id = `${events[index]?.id}:abandoned`): void {
  const undone = events.splice(index);
  if (undone[0]) events.push({ type: 'abandoned', ...at(id, undone[0].time), events: undone });
}

/** The list that takes undone steps: that of the abandoned branch at the end of `events`, which is opened if need be. */
export function abandonedAtEnd(events: SessionEvent[], id: string, time: string | null): SessionEvent[] {
  const last = events.at(-1);
  if (last?.type === 'abandoned') return last.events;
  const undone: SessionEvent[] = [];
  events.push({ type: 'abandoned', ...at(id, time), events: undone });
  return undone;
}

/** A request. What `counts` leaves out was not used. */
export function usageDraft(
  id: string,
  model: string | null,
  time: string | null,
  counts: Partial<UsageDraft>,
): UsageDraft {
  const nothing = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, cacheWrite1h: 0, webSearches: 0, fast: false };
  return { id, model, time, ...nothing, ...counts };
}

/** A sum of recorded costs, without its rounding errors. Clients record 0 where they know no price. */
export const reportedUsd = (dollars: number): number | null => Math.round(dollars * 1e6) / 1e6 || null;
