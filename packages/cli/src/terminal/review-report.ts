import { includedSteps } from '@vibe-replay/export/review';
import { oneLine, plural } from '@vibe-replay/model';
import { describeSize, describeTraced, sizeOf, tracedIn } from '@vibe-replay/model/review';
import type { DisclosedReview } from '@vibe-replay/privacy/review';
import type { SessionOptions } from '../commands/options.ts';
import { reportMasked } from './report.ts';
import { say, warn, wrapped } from './terminal.ts';

/** Tells the user what is about to leave their machine. */
export function reportOnReview({ review, sessions }: DisclosedReview, options: SessionOptions): void {
  say(oneLine(review.title, 100), 'bold');
  say(
    wrapped(`${describeSize(review, { changed: sizeOf(review.files) })}. ${describeTraced(tracedIn(review.files))}.`),
  );
  for (const session of sessions) {
    const comments = session.comments.length ? `, with ${plural(session.comments.length, 'comment')}` : '';
    const part = `${session.assistant}, steps ${includedSteps(session)} of "${oneLine(session.title, 60)}"${comments}`;
    say(`  ${wrapped(part, process.stderr, '    ')}`);
    if (session.warnings.length)
      warn(`That session has ${plural(session.warnings.length, 'warning')}: ${session.warnings[0]}`);
  }
  for (const note of review.notes) say(wrapped(note));
  reportMasked([review.masked, ...sessions.map(({ masked }) => masked)], options);
}
