import {
  childrenOf,
  describeTestsOf,
  isToolCall,
  parentStep,
  type SessionEvent,
  sumCost,
  type Usage,
} from '@vibe-replay/model';
import { type Fold, MARKS, type Mark, type StepIndex } from './format.ts';

const MAX_PAUSE_TENTHS = 20;
/** For events whose time was not recorded. */
const USUAL_PAUSE_TENTHS = 8;

function markOf(event: SessionEvent): Mark {
  switch (event.type) {
    case 'tool':
      if (event.outcome === 'failed') return MARKS.failed;
      if (event.outcome === 'rejected') return MARKS.stopped;
      // A picture is worth its own line.
      if (event.kind === 'read' && event.images.length) return MARKS.call;
      return event.kind === 'read' || event.kind === 'search' || event.kind === 'edit' ? MARKS[event.kind] : MARKS.call;
    case 'notice':
      return event.kind === 'apiError' ? MARKS.failed : event.kind === 'interrupt' ? MARKS.stopped : MARKS.other;
    case 'subagent':
      return MARKS.other;
    default:
      return MARKS[event.type];
  }
}

function foldsOf(events: SessionEvent[], usage: Usage[]): Record<string, Fold> {
  const within = new Map<string, Usage[]>();
  for (const request of usage) {
    for (let step = parentStep(request.step ?? ''); step; step = parentStep(step)) {
      if (!within.has(step)) within.set(step, []);
      within.get(step)?.push(request);
    }
  }
  const folds = events
    .filter((event) => childrenOf(event).length)
    .map((event): [string, Fold] => [
      event.step,
      {
        steps: childrenOf(event).length,
        calls: childrenOf(event).filter(isToolCall).length,
        costUsd: sumCost(within.get(event.step) ?? []),
      },
    ]);
  return Object.fromEntries(folds);
}

function testsOf(events: SessionEvent[]): Record<string, string> {
  const described = events.filter(isToolCall).map((call) => [call.step, describeTestsOf(call)]);
  return Object.fromEntries(described.filter(([, tests]) => tests));
}

/** `events` is the flattened session. */
export function stepIndexOf(events: SessionEvent[], usage: Usage[]): StepIndex {
  let before = Number.NaN;
  return {
    steps: events.map((event) => event.step),
    marks: events.map(markOf).join(''),
    pauses: events.map((event) => {
      const time = Date.parse(event.time ?? '');
      const tenths = Math.round((time - before) / 100);
      before = time;
      return tenths >= 0 ? Math.min(tenths, MAX_PAUSE_TENTHS) : USUAL_PAUSE_TENTHS;
    }),
    folds: foldsOf(events, usage),
    tests: testsOf(events),
  };
}
