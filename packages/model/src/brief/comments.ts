import type { ReviewFile } from '../review/types.ts';
import { eventFinder, type Thread, threadsOf } from '../session/comments.ts';
import { editsIn } from '../session/events.ts';
import type { Hunk, SessionEvent } from '../session/types.ts';
import { summariseCall } from '../story/call-summary.ts';
import type { Item } from './layout.ts';
import { block, inline } from './quoting.ts';
import type { Told } from './told.ts';

const COMMENT_LENGTH = 1500;
const NAMED_PLACES = 3;
const QUOTED_REPLIES = 2;

/** Someone other than the thread's author has had the last word. */
const isAnswered = (thread: Thread): boolean => thread.at(-1)?.author !== thread[0].author;

const firstChangedLine = ({ newStart, diff }: Hunk): number | null =>
  newStart && newStart + (/^(?: .*\n)*/.exec(diff)?.[0].split('\n').length ?? 1) - 1;

/** The lines that a step wrote: as at the head of a review, or else as they were numbered then. */
function linesOf({ session, path }: Told, event: SessionEvent, files: ReviewFile[]): string[] {
  const atHead = files.flatMap((file) =>
    file.lines
      .filter(({ sessionId, step }) => sessionId === session.id && step === event.step)
      .map(({ from, to }) => `${path(file.path)} ${from === to ? `line ${from}` : `lines ${from}-${to}`}`),
  );
  if (atHead.length) return atHead;
  return editsIn(event).map(({ path: file, action, hunks: [hunk] }) => {
    const line = action === 'modify' && hunk && firstChangedLine(hunk);
    return path(file) + (line ? `, then at line ${line}` : '');
  });
}

function placeOf(told: Told, event: SessionEvent, files: ReviewFile[]): string {
  const lines = linesOf(told, event, files);
  const rest = lines.length > NAMED_PLACES ? ` and ${lines.length - NAMED_PLACES} more` : '';
  if (lines.length) return `the change to ${lines.slice(0, NAMED_PLACES).join('; ')}${rest}`;
  if (event.type !== 'tool') return `the ${event.type}${'text' in event ? ` ${inline(event.text, 100)}` : ''}`;
  const { verb, target } = summariseCall(event);
  return `the call ${inline(`${verb} ${target}`)}`;
}

/** Each thread that waits for an answer, with its place. `files` are those of a review. */
export function unansweredComments(told: Told, files: ReviewFile[] = []): Item[] {
  const find = eventFinder(told.session);
  return threadsOf(told.session.comments)
    .filter((thread) => !isAnswered(thread))
    .map(([first, ...replies]) => {
      const event = find(first.event);
      const place = told.at(first.step) + (event ? `, ${placeOf(told, event, files)}` : '');
      const lines = [
        `- On ${place}, ${inline(first.author, 40)} wrote:`,
        block(first.text, COMMENT_LENGTH),
        ...(replies.length > QUOTED_REPLIES ? ['(Earlier replies are left out.)'] : []),
        ...replies
          .slice(-QUOTED_REPLIES)
          .flatMap(({ author, text }) => [`Then ${inline(author, 40)} wrote:`, block(text, COMMENT_LENGTH / 2)]),
      ];
      return { text: lines.join('\n') };
    });
}
