import {
  commitsReportedBy,
  flatten,
  positionAt,
  type Session,
  type SessionEvent,
  saidAndOutput,
} from '@vibe-replay/model';
import { sha256 } from '@vibe-replay/platform';
import { isCopied, type Origin } from '../facts/copied.ts';
import { identityOf } from '../facts/identity.ts';
import { type Document, type Kind, RECALL_MARK } from './documents.ts';
import { type TurnSummary, turnSummaries } from './turn-summary.ts';

function kindOf(event: SessionEvent): Kind {
  if (event.type === 'tool') return event.kind === 'shell' ? 'command' : event.kind === 'edit' ? 'edit' : 'tool';
  // A sub-agent's prompt is the assistant's words.
  if (event.type === 'prompt' || event.type === 'command') return event.step.includes('.') ? 'reply' : 'prompt';
  return event.type === 'reply' || event.type === 'thinking' ? event.type : 'note';
}

/** What our own tools returned quotes other sessions, and must not compete with them. */
const isRecall = (event: SessionEvent): boolean =>
  event.type === 'tool' &&
  (/vibe[-_]replay/.test(event.name) ||
    !!event.output?.slice(0, 400).includes(RECALL_MARK) ||
    (event.kind === 'shell' && /\bvibe-replay(?:\.cjs)? (?:search|why|list|export)\b/.test(event.command)));

const subjectsOf = (event: SessionEvent): string =>
  commitsReportedBy(event)
    .map(({ subject }) => subject)
    .join('\n');

function withMasked(texts: Document['texts'], masked: Document['texts']): Pick<Document, 'texts' | 'masked'> {
  return texts[0] === masked[0] && texts[1] === masked[1] ? { texts } : { texts, masked };
}

/** A call that repeats an earlier one exactly is left out. */
function* stepsOf(session: Session, masked: Session, origin: Origin): Generator<Document> {
  const [first] = session.events;
  const inFork = session.forkOf ? true : undefined;
  if (session.title)
    yield {
      step: first?.step ?? '1',
      time: session.startedAt,
      kind: 'title',
      isCopied: origin.firstOwnStep > 0,
      identity: first && identityOf(first, session, origin),
      inFork,
      ...withMasked([session.title, ''], [masked.title, '']),
    };
  const maskedEvents = flatten(masked.events);
  const seen = new Set<string>();
  for (const [index, event] of flatten(session.events).entries()) {
    const texts = saidAndOutput(event);
    if (isRecall(event) || !(texts[0] || texts[1])) continue;
    if (event.type === 'tool') {
      const hash = sha256(texts.join('\0'));
      if (seen.has(hash)) continue;
      seen.add(hash);
    }
    const twin = maskedEvents[index] ?? event;
    const { step, time } = event;
    const identity = identityOf(event, session, origin);
    const place = { step, time, kind: kindOf(event), isCopied: isCopied(event, origin), identity, inFork };
    yield { ...place, ...withMasked(texts, twin === event ? texts : saidAndOutput(twin)) };
    const subjects = subjectsOf(event);
    if (subjects) yield { ...place, isResult: true, ...withMasked([subjects, ''], [subjectsOf(twin), '']) };
  }
}

/** `masked` is the same session with its secrets masked. They come one by one, since together they are as large as it. */
export function* documentsOf(session: Session, masked: Session, origin: Origin): Generator<Document> {
  const turns = turnSummaries(masked.events);
  let current: TurnSummary | undefined;
  for (const document of stepsOf(session, masked, origin)) {
    const turn = turns[positionAt(turns, document.step, ({ step }) => step)];
    if (turn !== current) document.turn = turn;
    if (document.kind === 'reply' && document.step === turn?.concluded?.step) document.isResult = true;
    current = turn;
    yield document;
  }
}
