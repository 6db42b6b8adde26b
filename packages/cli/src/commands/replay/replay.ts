import type { Listing } from '@vibe-replay/discovery';
import { hasCode, UsageError } from '@vibe-replay/model';
import { statOf } from '@vibe-replay/platform';
import { chooseAll, demoSession, reviewNamedBy } from '../../choose.ts';
import { showReplay } from '../../terminal/browser.ts';
import { say } from '../../terminal/terminal.ts';
import { writeSessions } from '../export/export.ts';
import type { SessionOptions } from '../options.ts';

async function chooseOrDemo(session: string | undefined, options: SessionOptions): Promise<Listing[]> {
  try {
    return await chooseAll(session === undefined ? [] : [session], options);
  } catch (error) {
    const { source, provider, project, since, until } = options;
    const isBare = [session, options.session, source, provider, project, since, until].every((it) => it === undefined);
    if (!(hasCode(error, 'no-sessions') && isBare)) throw error;
    say(`${error.message}\nReplaying the bundled demo instead.\n`);
    return demoSession();
  }
}

export async function replay(
  session: string | undefined,
  options: SessionOptions & { open: boolean; step?: string },
): Promise<void> {
  const { step } = options;
  if (step !== undefined && !/^[1-9]\d*(?:\.[1-9]\d*)*$/.test(step))
    throw new UsageError(`"${step}" is not a step. Give one such as 12 or 12.3.`);
  const review = await reviewNamedBy(session === undefined ? [] : [session], options);
  const path = review
    ? await (await import('../review/review.ts')).writeReview(review, 'html', options)
    : await writeSessions(await chooseOrDemo(session, options), 'html', options);
  if (path && statOf(path)?.isFile()) await showReplay(path, step, options.open);
}
