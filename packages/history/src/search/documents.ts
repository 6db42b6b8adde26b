import { flatten, type Session, type SessionEvent, saidAndOutput } from '@vibe-replay/model';
import { identityOf, isCopied, type Origin } from '../facts/copied.ts';

/** What a match in each kind of step counts for. The user's own words weigh most. */
export const WEIGHTS = {
  prompt: 3,
  title: 2.5,
  reply: 1.5,
  command: 1.2,
  edit: 1.2,
  thinking: 0.8,
  tool: 1,
  note: 0.7,
};
/** The share of a step's weight for a match in what a call returned, and in only part of an identifier. */
export const OUTPUT_WEIGHT = 0.4;

export type Kind = keyof typeof WEIGHTS;
export const KINDS = Object.keys(WEIGHTS) as Kind[];

/** One step, as it is indexed and stored. */
export interface Document {
  step: string;
  time: string | null;
  kind: Kind;
  /** Part of a migrated copy that its original has too. */
  isCopied: boolean;
  /** Identifies the step, and is the same in a fork that repeats it. A title has that of the first step. */
  identity?: number;
  inFork?: true;
  texts: [said: string, output: string];
  /** The texts with their secrets masked, where they had any. */
  masked?: [said: string, output: string];
}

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

/** Opens every MCP reply that quotes a session. */
export const RECALL_MARK = 'Quoted history from vibe-replay';

/** `masked` is the same session with its secrets masked. A call that repeats an earlier one exactly is left out. */
export function* documentsOf(session: Session, masked: Session, origin: Origin): Generator<Document> {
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
      texts: [session.title, ''],
      masked: [masked.title, ''],
    };
  const maskedEvents = flatten(masked.events);
  const seen = new Map<number, string[]>();
  for (const [index, event] of flatten(session.events).entries()) {
    const kind = kindOf(event);
    const texts = saidAndOutput(event);
    if (isRecall(event) || !(texts[0] || texts[1])) continue;
    if (event.type === 'tool') {
      // By length first, since V8 hashes long strings by nothing else.
      const whole = texts.join('\0');
      const alike = seen.get(whole.length) ?? [];
      if (alike.includes(whole)) continue;
      seen.set(whole.length, [whole, ...alike.slice(0, 30)]);
    }
    const twin = maskedEvents[index] ?? event;
    const { step, time } = event;
    yield {
      step,
      time,
      kind,
      isCopied: isCopied(event, origin),
      identity: identityOf(event, session, origin),
      inFork,
      texts,
      masked: twin === event ? undefined : saidAndOutput(twin),
    };
  }
}
