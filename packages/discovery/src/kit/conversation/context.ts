import {
  commitsOf,
  compareSteps,
  isStillChanged,
  liveEvents,
  mainStep,
  plural,
  relativePath,
  requestOf,
  type Session,
  shortened,
  turnsOf,
} from '@vibe-replay/model';
import { paragraphs } from './call-text.ts';
import { type ImageLimits, MEGABYTE } from './image-limits.ts';
import type { Message } from './messages.ts';

/** In a context of 200,000 tokens, this leaves room for the client's own prompt and tools, and for new work. */
const WHOLE_TOKENS = 120_000;
const TAIL_TOKENS = 70_000;
const IMAGE_TOKENS = 1600;
/** With more images in a request, Claude's API takes only small ones. */
const MAX_IMAGES = 20;
const DIGEST_TURNS = 25;
const DIGEST_ITEMS = 40;

/** On the high side: code takes about three bytes a token, and prose four. */
export const tokensOf = ({ text, images }: Pick<Message, 'text' | 'images'>): number =>
  Math.ceil(Buffer.byteLength(text) / 3) + 4 + images.length * IMAGE_TOKENS;

function earliestThatFits(messages: Message[], budget: number, limits: ImageLimits): number {
  let [tokens, images, data] = [0, 0, 0];
  const tooMuch = messages.findLastIndex((message) => {
    tokens += tokensOf(message);
    images += message.images.length;
    for (const image of message.images) data += image.data.length;
    return tokens > budget || images > MAX_IMAGES || data > limits.totalMegabytes * MEGABYTE;
  });
  return tooMuch + 1;
}

/** The first message that the model is sent: 0 if all fit. The tail opens with a prompt where one is near. */
export function tailStart(messages: Message[], limits: ImageLimits): number {
  if (earliestThatFits(messages, WHOLE_TOKENS, limits) === 0) return 0;
  const start = earliestThatFits(messages, TAIL_TOKENS, limits);
  const latest = Math.max(start, earliestThatFits(messages, TAIL_TOKENS / 2, limits));
  const prompt = messages.findIndex(({ role, carries }, index) => index >= start && role === 'user' && !carries);
  return prompt >= 0 && prompt <= latest ? prompt : start;
}

function section(heading: string, items: string[], most: number): string | false {
  const kept = items.length > most ? [items[0], `(${items.length - most} more)`, ...items.slice(1 - most)] : items;
  return items.length > 0 && `${heading}:\n${kept.map((item) => `- ${item}`).join('\n')}`;
}

/** What came before step `until`, from the record alone. No language model is involved. */
export function digestOf(session: Session, until: string | undefined, whereInFull: string): string {
  const isBefore = (step: string): boolean => until === undefined || compareSteps(String(mainStep(step)), until) < 0;
  const events = session.events.filter(({ step }) => isBefore(step));
  const turns = turnsOf(events).map((turn, index, all) => {
    const length = index === 0 || index >= all.length - 2 ? 3000 : 500;
    const asked = turn.flatMap((event) => requestOf(event) ?? []).join('\n');
    const answer = turn.findLast((event) => event.type === 'reply')?.text;
    return `User: ${shortened(asked, length)}${answer ? `\n  Assistant: ${shortened(answer, length)}` : ''}`;
  });
  const files = session.changes
    .filter((change) => isStillChanged(change) && change.steps.some(isBefore))
    .map(({ path, status }) => `${shortened(relativePath(path, session.project), 200)} (${status})`);
  const commits = commitsOf(liveEvents(events)).map(({ sha, subject }) => `${sha ?? ''} ${subject}`.trim());
  const list = events.findLast((event) => event.type === 'tool' && event.kind === 'todo');
  const todos =
    list && 'todos' in list ? list.todos.map(({ status, text }) => `${status}: ${shortened(text, 200)}`) : [];
  const summary = events.findLast((event) => event.type === 'compaction')?.summary;
  return paragraphs(
    `This session is being continued from a previous conversation that ran out of context. This digest covers its first ${plural(events.length, 'step')}. They are in full in the transcript, ${whereInFull}.`,
    section('Turns', turns, DIGEST_TURNS),
    section('Files changed', files, DIGEST_ITEMS),
    section('Commits', commits, DIGEST_ITEMS),
    section('To-do list', todos, DIGEST_ITEMS),
    summary && `The assistant's own last summary:\n${shortened(summary, 8000)}`,
  );
}
