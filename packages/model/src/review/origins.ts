import { flatten, isMarker, mainStep, parentStep } from '../session/events.ts';
import type { Session, SessionEvent } from '../session/types.ts';
import type { Decision } from '../tasks/decisions.ts';
import { type Quote, quoteOf } from '../tasks/quote.ts';
import { askedBefore, requestsOf } from '../tasks/requests.ts';
import type { LineRange, Review, ReviewFile } from './types.ts';

/** What led to one step that wrote lines of the diff. The edit is the step itself. */
export interface Conversation {
  sessionId: string;
  step: string;
  asked: Quote | null;
  decided: Decision | null;
  /** What a sub-agent was told, where one made the edit. */
  brief: Quote | null;
  /** The last thought or words of the assistant before the step, in answer to that request. */
  reasoning: Quote | null;
}

const QUOTE_LENGTH = 1500;

const NO_ORIGIN = { sessionId: null, step: null, evidence: null } as const;

export const sizeOfRange = ({ from, to }: LineRange): number => to - from + 1;

/** Joins each range with the next where their lines follow on and have one origin. */
export function joinedRanges(ranges: LineRange[]): LineRange[] {
  const joined: LineRange[] = [];
  for (const range of ranges) {
    const last = joined.at(-1);
    const isAlike = (['commit', 'sessionId', 'step', 'evidence'] as const).every((key) => last?.[key] === range[key]);
    if (last && isAlike && last.to + 1 === range.from) last.to = range.to;
    else joined.push({ ...range });
  }
  return joined;
}

/** The review without its references to sessions and steps that are not among these. */
export function withOriginsIn(review: Review, sessions: Session[]): Review {
  const steps = new Map(
    sessions.map(({ id, events }) => [
      id,
      new Set(flatten(events).flatMap((each) => (isMarker(each) ? [] : each.step))),
    ]),
  );
  const known = (range: LineRange): LineRange =>
    steps.get(range.sessionId ?? '')?.has(range.step ?? '') ? range : { ...range, ...NO_ORIGIN };
  return {
    ...review,
    commits: review.commits.map((each) => ({ ...each, sessionIds: each.sessionIds.filter((id) => steps.has(id)) })),
    files: review.files.map((file) => ({ ...file, lines: joinedRanges(file.lines.map(known)) })),
  };
}

/** Of the added lines outside generated files: how many a session wrote, and how many one only committed. */
export interface Traced {
  lines: number;
  written: number;
  committed: number;
}

export function tracedIn(files: Pick<ReviewFile, 'generated' | 'lines'>[]): Traced {
  const traced = { lines: 0, written: 0, committed: 0 };
  for (const range of files.flatMap((file) => (file.generated ? [] : file.lines))) {
    traced.lines += sizeOfRange(range);
    if (range.evidence) traced[range.evidence === 'commit' ? 'committed' : 'written'] += sizeOfRange(range);
  }
  return traced;
}

export const untracedIn = ({ lines, written, committed }: Traced): number => lines - written - committed;

/** Looks back through the step's own thread, as far as the request or a gap. */
function reasoningBefore(thread: SessionEvent[], event: SessionEvent): Quote | null {
  for (let index = thread.indexOf(event) - 1; index >= 0; index--) {
    const before = thread[index] as SessionEvent;
    if (before.type === 'prompt' || before.type === 'command' || isMarker(before)) break;
    if ((before.type === 'thinking' || before.type === 'reply') && before.text.trim())
      return quoteOf(before, QUOTE_LENGTH);
  }
  return null;
}

function conversationsIn(session: Session, steps: string[]): Conversation[] {
  const byStep = new Map(flatten(session.events).map((event) => [event.step, event]));
  const requests = requestsOf(session.events, (text) => text);
  return steps.flatMap((step) => {
    const event = byStep.get(step);
    if (!event) return [];
    const request = askedBefore(requests, step);
    const parent = byStep.get(parentStep(step) ?? '');
    const agent = step.includes('.') ? byStep.get(String(mainStep(step))) : undefined;
    return {
      sessionId: session.id,
      step,
      asked: quoteOf(request, QUOTE_LENGTH),
      decided: request?.decision ?? null,
      brief: agent && 'brief' in agent ? quoteOf({ step: agent.step, text: agent.brief }, QUOTE_LENGTH) : null,
      reasoning: reasoningBefore(parent && 'events' in parent ? parent.events : session.events, event),
    };
  });
}

/** One for each step that is the origin of some line. */
export function conversationsOf(review: Review, sessions: Session[]): Conversation[] {
  const ranges = review.files.flatMap(({ lines }) => lines);
  return sessions.flatMap((session) => {
    const steps = ranges.flatMap(({ sessionId, step }) => (sessionId === session.id && step ? step : []));
    return conversationsIn(session, [...new Set(steps)]);
  });
}
