import {
  flatten,
  grouped,
  isMaskedFile,
  isStillChanged,
  overviewOf,
  relativePath,
  type Session,
  statsOf,
  threadsOf,
} from '@vibe-replay/model';
import type { Disclosed } from '@vibe-replay/privacy';
import { describeLines } from '../wording.ts';
import { diff, html, words } from './call.ts';
import { overviewMarkdown } from './overview.ts';
import { CLOSE_FOLD, openFold, type StepContext, stepBlocks } from './steps.ts';
import { dotted, inert } from './text.ts';

const PIECE_LENGTH = 256_000;
const STYLE = { heading: '###', quoteLength: 800, listLength: Infinity, lineLength: Infinity, escapeText: inert };

function* netChanges({ changes, project }: Session): Generator<string> {
  const files = changes.filter((file) => file.basis === 'net' && file.hunks.length && isStillChanged(file));
  if (files.length) yield '## Net changes';
  for (const file of files) {
    const outside = file.changedOutside && 'includes changes made outside the session';
    const masked = isMaskedFile(file, project) && 'holds masked text, so it may not apply';
    yield* [
      openFold(dotted(`<code>${html(relativePath(file.path, project))}</code>`, describeLines(file), outside, masked)),
      diff(file.hunks),
      CLOSE_FOLD,
    ];
  }
}

/** A link to a step, which is noted in `targets`. */
const linkTo =
  (prefix: string, targets: Set<string>) =>
  (number: string): string => {
    targets.add(number);
    return `[${number}](#${prefix}${number})`;
  };

/** A session's steps under their tasks, in blocks. Those in `targets` get an anchor, named with `prefix`. */
export function* stepsMarkdown(
  session: Session,
  prefix: string,
  targets: Set<string>,
  overview = overviewOf(session),
): Generator<string> {
  const step = linkTo(prefix, targets);
  const threads = grouped(threadsOf(session.comments), ([first]) => first.event);
  if (threads.size)
    yield `Comments are at ${[...threads.values()].map(([first]) => step(first?.[0].step ?? '')).join(', ')}.`;

  const context: StepContext = {
    assistant: session.assistant,
    project: session.project,
    hasResults: flatten(session.events).some((event) => event.type === 'tool' && event.outcome !== 'unknown'),
    housekeeping: overview.housekeeping,
    images: new Map(session.images.map((image) => [image.id, image])),
    threads,
    anchor: (number) => (targets.has(number) ? `<a name="${prefix}${number}"></a>` : ''),
  };
  const headings = new Map(overview.tasks.map(({ step, title }, index) => [step, `## ${index + 1}. ${words(title)}`]));
  for (const event of session.events) {
    yield headings.get(event.step) ?? '';
    yield* stepBlocks(event, context);
  }
}

function* sessionBlocks(session: Session, prefix: string): Generator<string> {
  const targets = new Set<string>();
  const step = linkTo(prefix, targets);
  const overview = overviewOf(session);
  yield `# ${words(session.title)}`;
  yield overviewMarkdown({ session, overview, stats: statsOf(session) }, { ...STYLE, step });

  yield* stepsMarkdown(session, prefix, targets, overview);
  yield* netChanges(session);
}

/** Every step of every session, in pieces, since the whole can be longer than one string may be. */
export function* exportMarkdown(sessions: Disclosed[]): Generator<string> {
  let piece = '';
  let gap = '';
  for (const [index, session] of sessions.entries()) {
    for (const block of sessionBlocks(session, index ? `session-${index + 1}-step-` : 'step-')) {
      if (!block) continue;
      piece += `${gap}${block}\n`;
      gap = '\n';
      if (piece.length > PIECE_LENGTH) {
        yield piece;
        piece = '';
      }
    }
  }
  yield piece;
}
