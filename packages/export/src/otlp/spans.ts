import { eventKey, requestKey, type Session, type SessionEvent, type Usage } from '@vibe-replay/model';
import {
  displayName,
  modelName,
  providerOf,
  requestAttributes,
  sessionAttributes,
  toolAttributes,
  toolName,
} from './attributes.ts';
import { CONTENT } from './content.ts';
import { type Attributes, hexId, type Span } from './json.ts';
import { isAnswer, isWork, type Moment, msOf, type Run } from './turns.ts';

const MAX_SPAN_EVENTS = 128;

type Ids = Pick<Span, 'traceId' | 'spanId' | 'parentSpanId'>;

/** A span, and what tells whether another session has given it already. */
export interface KeyedSpan {
  key: string;
  span: Span;
}

const childOf = ({ traceId, spanId }: Ids, ...name: string[]): Ids => ({
  traceId,
  spanId: hexId(8, spanId, ...name),
  parentSpanId: spanId,
});

function incidentOf(event: SessionEvent): string | null {
  if (event.type === 'compaction') return 'compaction';
  if (event.type !== 'notice') return null;
  return event.kind === 'apiError' ? 'api_error' : event.kind === 'interrupt' ? 'interrupt' : null;
}

/** The reply and thinking that a request gave: from its first event to whatever is not its own. */
function answerAt(run: Moment[], first: number): Moment[] {
  const answer: Moment[] = [];
  for (let moment = run[first]; moment && isAnswer(moment); moment = run[first + answer.length]) {
    if (answer.length && moment.requests.length) break;
    answer.push(moment);
  }
  return answer;
}

function cover(span: Span, inner: Pick<Span, 'start' | 'end'>): void {
  span.start = Math.min(span.start, inner.start);
  span.end = Math.max(span.end, inner.end);
}

/** Gives a function that makes the spans of one turn, parents before their children. */
export function tracer(session: Session, withContent: boolean): (turn: Run) => KeyedSpan[] {
  const content = withContent ? CONTENT : null;
  const shared = sessionAttributes(session);
  const describeRequest = requestAttributes(session);
  let spans: KeyedSpan[] = [];

  function open(ids: Ids, name: string, at: Moment, attributes: Attributes, key = ids.spanId): Span {
    const place = {
      'vibe_replay.step': at.event.step,
      'vibe_replay.abandoned': at.isAbandoned || null,
      'vibe_replay.time_inferred': at.isInferred || null,
    };
    const { start, end } = at;
    const span: Span = {
      ...ids,
      name,
      kind: 'internal',
      start,
      end,
      attributes: { ...attributes, ...shared, ...place },
    };
    spans.push({ key, span });
    return span;
  }

  /** A request has one recorded time, so it is taken to run from the end of what came before to the end of its answer. */
  function chat(parent: Ids, request: Usage, at: Moment, answer: Moment[], reached: number): Span {
    const name = `chat ${modelName(request.model) ?? ''}`.trim();
    const attributes = { ...describeRequest(request), ...content?.chat(answer.map(({ event }) => event)) };
    const span = open(childOf(parent, 'chat', request.id), name, at, attributes, hexId(8, requestKey(request)));
    const time = msOf(request.time) ?? at.start;
    span.kind = 'client';
    span.start = request.step ? Math.min(reached, time) : time;
    span.end = Math.max(time, answer.at(-1)?.start ?? time);
    return span;
  }

  function agent(ids: Ids, name: string, at: Moment, run: Moment[], more: Attributes = {}): Span {
    const events = run.map(({ event }) => event);
    const model = run.find(({ requests }) => requests.length)?.requests[0]?.model ?? session.models[0];
    const last = run.findLast((moment) => isWork(moment) || incidentOf(moment.event));
    const span = open(ids, `invoke_agent ${name}`, at, {
      'gen_ai.operation.name': 'invoke_agent',
      'gen_ai.provider.name': providerOf(model),
      'gen_ai.agent.name': name,
      'error.type': last && incidentOf(last.event) === 'api_error' ? 'api_error' : null,
      ...more,
      ...content?.agent(events, ids.parentSpanId ? at.event : undefined),
    });
    let reached = at.start;
    run.forEach((moment, index) => {
      for (const request of moment.requests)
        cover(span, chat(ids, request, moment, request.step ? answerAt(run, index) : [], reached));
      const call = callAt(ids, moment);
      if (call) cover(span, call);
      const incident = incidentOf(moment.event);
      if (incident) record(span, incident, moment);
      // A command typed the next morning does not make the turn a night long.
      if (incident || isWork(moment) || moment.event.type === 'prompt') cover(span, moment);
      reached = Math.max(reached, moment.end);
    });
    return span;
  }

  function record(span: Span, incident: string, { event, start }: Moment): void {
    span.events ??= [];
    if (span.events.length === MAX_SPAN_EVENTS) span.droppedEventsCount = (span.droppedEventsCount ?? 0) + 1;
    else span.events.push({ name: `vibe_replay.${incident}`, time: start, attributes: content?.notice(event) ?? {} });
  }

  function callAt(parent: Ids, moment: Moment): Span | null {
    const { event, inner } = moment;
    if (event.type !== 'tool' && event.type !== 'subagent') return null;
    const ids = childOf(parent, event.type, event.id);
    if (event.type === 'subagent') return agent(ids, 'sub-agent', moment, inner);
    const span = open(ids, `execute_tool ${toolName(event)}`, moment, {
      ...toolAttributes(event),
      ...content?.tool(event),
    });
    if (inner.length) cover(span, agent(childOf(ids, 'subagent'), 'sub-agent', moment, inner));
    return span;
  }

  return (turn) => {
    spans = [];
    const key = eventKey(turn[0].event, session);
    const ids = { traceId: hexId(16, 'trace', key), spanId: hexId(8, 'turn', key) };
    const more = { 'vibe_replay.usage.partial': session.usageIsPartial || null, ...content?.session(session) };
    agent(ids, displayName(session.assistant) ?? 'assistant', turn[0], turn, more);
    return spans;
  };
}
