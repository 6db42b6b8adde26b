import {
  flatten,
  grouped,
  isMarker,
  notice,
  opensTurn,
  parentStep,
  type Session,
  type SessionEvent,
  type Usage,
} from '@vibe-replay/model';

/** An event with its place in time, in milliseconds, and the requests whose answer begins at it. */
export interface Moment {
  event: SessionEvent;
  start: number;
  end: number;
  isInferred: boolean;
  isAbandoned: boolean;
  requests: Usage[];
  /** What a sub-agent did. */
  inner: Moment[];
}

export type Run = [Moment, ...Moment[]];

/** OTLP counts nanoseconds since 1970 in 64 bits, which many back ends read as signed. */
const LAST_MS = 2 ** 63 / 1e6;

export function msOf(time: string | null): number | null {
  const ms = Date.parse(time ?? '');
  return ms >= 0 && ms < LAST_MS ? ms : null;
}

export const isAnswer = ({ event }: Moment): boolean => event.type === 'reply' || event.type === 'thinking';

export const isWork = (moment: Moment): boolean =>
  isAnswer(moment) || moment.event.type === 'tool' || moment.inner.length > 0 || moment.requests.length > 0;

function nextStep(step: string): string {
  const parent = parentStep(step);
  return `${parent ? `${parent}.` : ''}${Number(step.slice(step.lastIndexOf('.') + 1)) + 1}`;
}

/** Every request gets an event: its own, the next if that was omitted, or else the last one before it in time. */
function requestsByEvent(usage: Usage[], events: SessionEvent[]): Map<SessionEvent | undefined, Usage[]> {
  const all = flatten(events).filter(({ type }) => type !== 'abandoned');
  const byStep = new Map(all.map((event) => [event.step, event]));
  const main = all.filter(({ step }) => !parentStep(step));
  return grouped(
    usage,
    ({ step, time }) =>
      (step && (byStep.get(step) ?? byStep.get(nextStep(step)))) ||
      (time && main.findLast((each) => each.time && each.time <= time)) ||
      all[0],
  );
}

/**
 * A session's turns. Unlike `turnsOf`, a turn that was rewound stays a turn, and what precedes the first prompt stands
 * apart. So a turn keeps its first event, and with it its ids, whatever the session does later.
 */
export function tracedTurns(session: Session): Run[] {
  const recorded = flatten(session.events).filter(({ type }) => type !== 'abandoned');
  const events = recorded.length ? session.events : [notice('start', null, 'info', '')];
  const requests = requestsByEvent(session.usage, events);
  const firstTime = recorded.find(({ time }) => msOf(time) !== null)?.time ?? null;
  let clock = msOf(firstTime) ?? msOf(session.startedAt) ?? msOf(session.updatedAt) ?? 0;

  const momentOf = (event: SessionEvent, isAbandoned: boolean): Moment => {
    const time = msOf(event.time);
    const start = time ?? clock;
    clock = start;
    const duration = Math.max(0, (event.type === 'tool' && event.durationMs) || 0);
    return {
      event,
      start,
      end: start + duration < LAST_MS ? start + duration : start,
      isInferred: time === null || !!event.timeInferred,
      isAbandoned,
      requests: requests.get(event) ?? [],
      inner: 'events' in event ? momentsOf(event.events, isAbandoned) : [],
    };
  };
  const momentsOf = (level: SessionEvent[], isAbandoned: boolean): Moment[] =>
    level.flatMap((event) =>
      event.type === 'abandoned' ? momentsOf(event.events, true) : momentOf(event, isAbandoned),
    );

  const turns: Moment[][] = [[]];
  const split = (level: SessionEvent[], isAbandoned: boolean, enclosing: Moment[]): void => {
    let turn = enclosing;
    for (const [index, event] of level.entries()) {
      if (event.type === 'abandoned') {
        split(event.events, true, turn);
        continue;
      }
      if (opensTurn(event, level[index + 1])) {
        turn = [];
        turns.push(turn);
      }
      if (!isMarker(event) || requests.has(event)) turn.push(momentOf(event, isAbandoned));
    }
  };
  split(events, false, turns[0] ?? []);
  return turns.filter((turn): turn is Run => turn.some((moment) => isWork(moment) || moment.event.type === 'prompt'));
}
