import {
  formatBytes,
  formatTokens,
  HOUSEKEEPING,
  type Image,
  isHousekeeping,
  NOTICE_LABELS,
  plural,
  type SessionEvent,
  type Stretch,
  speakerOf,
  type Thread,
} from '@vibe-replay/model';
import { callLabel, callRequest, callResult, html, startsOpen, words } from './call.ts';
import { prose } from './prose.ts';
import { blocks, dotted, fence, quoted } from './text.ts';

export interface StepContext {
  assistant: string;
  project: string | null;
  /** False where no call has a result, which is then not worth saying of each. */
  hasResults: boolean;
  housekeeping: Stretch[];
  images: Map<string, Image>;
  /** By the id of their event. */
  threads: Map<string, Thread[]>;
  /** The target for links to a step, or nothing where none lead there. */
  anchor(step: string): string;
}

/** `label` is one line of HTML. Markdown is read again after the blank line that follows it. */
export const openFold = (label: string, isOpen = false): string =>
  `<details${isOpen ? ' open' : ''}><summary>${label}</summary>`;
export const CLOSE_FOLD = '</details>';

function imageNames(event: SessionEvent, { images }: StepContext): string {
  const name = (id: string): string => {
    const image = images.get(id);
    const facts = image && ` (${image.mediaType.slice(6).toUpperCase()}, ${formatBytes(image.data.length * 0.75)})`;
    return `*Image${facts ?? ''}, not shown here.*`;
  };
  return 'images' in event ? event.images.map(name).join('  \n') : '';
}

const thread = (comments: Thread): string =>
  quoted(
    blocks(
      ...comments.map(({ author, time, text, step }, index) =>
        blocks(
          `💬 **${words(author) || 'Someone'}** ${index ? 'replied' : `on step ${step}`} · ${words(time.slice(0, 10))}`,
          prose(text),
        ),
      ),
    ),
  );

function* ownBlocks(event: SessionEvent, context: StepContext): Generator<string> {
  const number = `${context.anchor(event.step)}<sub>${event.step}</sub>`;
  const images = imageNames(event, context);
  function* fold(label: string, before: string, after = '', isOpen = false): Generator<string> {
    const inner = 'events' in event ? event.events : [];
    if (!before && !after && !inner.length) return yield `<p>${number} ${label}</p>`;
    yield* [openFold(`${number} ${label}`, isOpen), before];
    const assistant = event.type === 'abandoned' ? context.assistant : 'Sub-agent';
    for (const child of inner) yield* stepBlocks(child, { ...context, assistant });
    yield* [after, CLOSE_FOLD];
  }
  switch (event.type) {
    case 'prompt':
      yield `${number} **${speakerOf(event)}**${event.midTurn ? ', while the assistant worked' : ''}`;
      return yield quoted(blocks(prose(event.text), images));
    case 'reply':
      yield dotted(
        `${number} **${words(context.assistant)}**`,
        isHousekeeping(context.housekeeping, event.step) && `*${HOUSEKEEPING}*`,
      );
      return yield prose(event.text);
    case 'thinking':
      return yield* fold('<i>Thinking</i>', prose(event.text));
    case 'command':
      yield `${number} **User** ran a ${event.kind} command`;
      yield* [fence(event.text, event.kind === 'shell' ? 'sh' : ''), images];
      if (event.output) yield* [openFold('Output'), fence(event.output), CLOSE_FOLD];
      return;
    case 'compaction': {
      const { tokensBefore: before, tokensAfter: after } = event;
      const sizes = before && `from ${formatTokens(before)}${after ? ` to ${formatTokens(after)}` : ''} tokens`;
      return yield* fold(dotted('<b>Context compacted</b>', sizes), prose(event.summary ?? ''));
    }
    case 'notice':
      return yield* fold(
        `<b>${NOTICE_LABELS[event.kind]}:</b> ${html(event.text)}`,
        event.detail ? fence(event.detail) : '',
      );
    case 'abandoned':
      return yield* fold(dotted('<b>Abandoned branch</b>', plural(event.events.length, 'step')), '');
    case 'subagent':
      return yield* fold(`Sub-agent ${html(event.task)}`, event.brief && quoted(prose(event.brief)));
    case 'tool': {
      const [request, result] = [callRequest(event), blocks(callResult(event), images)];
      return yield* fold(
        callLabel(event, context.project, context.hasResults),
        request,
        result,
        startsOpen(event, request + result),
      );
    }
  }
}

/** The blocks of a step, of the steps inside it and of the comments on it. Some are empty. */
export function* stepBlocks(event: SessionEvent, context: StepContext): Generator<string> {
  yield* ownBlocks(event, context);
  yield* (context.threads.get(event.id) ?? []).map(thread);
}
