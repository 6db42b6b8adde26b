import {
  escapeRegExp,
  type Image,
  isMarker,
  NOTICE_LABELS,
  oneLine,
  type Session,
  type SessionEvent,
} from '@vibe-replay/model';
import { callLabel, callText, fenced, paragraphs } from './call-text.ts';
import { type ImageLimits, refusalOf } from './image-limits.ts';

/** One line of the transcript, before it has its place in the chain. */
export interface Message {
  role: 'user' | 'assistant';
  text: string;
  images: Image[];
  time: string | null;
  /** The main-thread step that it comes from. */
  step: string;
  /** Names a step that is carried as text, and tells it from what was really typed or replied. */
  carries?: string;
}

/** Rewrites the project's folder where it stands as a whole path, or opens one. */
function mover(project: string | null, cwd: string): (text: string) => string {
  if (!project || project === cwd || !/^(?:~|[A-Za-z]:)?[\\/]./.test(project)) return (text) => text;
  const pattern = new RegExp(`(?<![\\w./~-])${escapeRegExp(project)}(?![\\w-]|\\.\\w)`, 'g');
  return (text) => text.replace(pattern, () => cwd);
}

/** Goes before the first tool call. Without it, a model imitates the calls that are shown as text, and runs no tool. */
export const prefaceOf = ({ assistant }: Session, cwd: string): string =>
  `[This conversation was carried over from ${assistant}, and continues in ${cwd}. Its earlier tool calls appear as text, which is only a record: make new calls with real tools.]`;

/** The live conversation. Thinking stays behind, since the API takes only what it signed, and so do abandoned branches. */
export function messagesOf(session: Session, cwd: string, limits: ImageLimits): Message[] {
  const moved = mover(session.project, cwd);
  const images = new Map(session.images.map((image) => [image.id, image]));
  const messages: Message[] = [];

  function visit(event: SessionEvent, step: string): void {
    const isNested = event.step !== step;
    // A sub-agent can outlast the next prompt, whose time must not be pushed back.
    const time = isNested ? null : event.time;
    const add = (role: Message['role'], text: string, carries?: string, ids: string[] = []): void => {
      const all = ids.flatMap((id) => images.get(id) ?? []);
      const refusals = all.map((image) => refusalOf(image, limits));
      const kept = all.filter((_, index) => !refusals[index]);
      const whole = paragraphs(carries && isNested && '[In a sub-agent]', carries ? moved(text) : text);
      if (whole || kept.length) messages.push({ role, text: whole, images: kept, time, step, carries });
      for (const refusal of refusals) if (refusal) add('user', `[${refusal}]`, 'Image left out');
    };
    switch (event.type) {
      case 'prompt':
        if (isNested) add('assistant', `[Message to the sub-agent]\n\n${fenced(event.text)}`, 'Message to a sub-agent');
        else add('user', event.text, undefined, event.images);
        return;
      case 'reply':
        add('assistant', event.text, isNested ? 'Reply of a sub-agent' : undefined);
        return;
      case 'command': {
        const text = paragraphs(
          `[The user ran a ${event.kind} command]`,
          fenced(event.text),
          !!event.output?.trim() && `Output:\n${fenced(event.output)}`,
        );
        add(isNested ? 'assistant' : 'user', text, oneLine(event.text, 200), isNested ? [] : event.images);
        return;
      }
      case 'compaction':
        // Only a summary of what is not in the file adds anything.
        if (event.summary && !messages.length)
          add('user', `[Summary of what came before]\n\n${event.summary}`, 'Summary');
        return;
      case 'notice':
        add(
          'assistant',
          paragraphs(`[${NOTICE_LABELS[event.kind]}: ${event.text}]`, event.detail && fenced(event.detail)),
          event.text,
        );
        return;
      case 'subagent':
        add('assistant', paragraphs(`[Sub-agent: ${event.task}]`, event.brief && fenced(event.brief)), 'Sub-agent');
        break;
      case 'tool':
        add('assistant', callText(event, session.project), callLabel(event, session.project));
        // Only a user's message can hold an image.
        if (event.images.length)
          add('user', `[The image that ${event.name} returned]`, 'Image from a tool', event.images);
        break;
      default:
        return;
    }
    if ('events' in event) for (const child of event.events) visit(child, step);
  }

  // A fork simply ends at its last step.
  const events = session.events.slice(0, session.events.findLastIndex((event) => !isMarker(event)) + 1);
  for (const event of events) visit(event, event.step);
  const [first] = messages;
  if (first?.role === 'assistant')
    messages.unshift({
      ...first,
      role: 'user',
      text: '[No opening prompt is part of this record.]',
      images: [],
      carries: 'No opening prompt',
    });
  return messages;
}
