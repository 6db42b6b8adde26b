import type { FoundReview } from '@vibe-replay/core/review';
import { isReviewFile } from '@vibe-replay/discovery';
import type { SessionOptions } from './commands/options.ts';
import { host } from './host.ts';
import { UsageError } from './terminal/terminal.ts';

/** The review that a command's arguments name, if they are copies of one. With `--session`, only that session is meant. */
export async function reviewNamedBy(
  args: string[],
  { session, demo, commits }: SessionOptions,
): Promise<FoundReview | null> {
  const [first, ...others] = args.filter(isReviewFile);
  if (first === undefined || session !== undefined || demo || commits !== undefined) return null;
  if (others.length + 1 < args.length)
    throw new UsageError(`${first} is a review. Give it alone, or with other copies of it.`);
  return (await import('@vibe-replay/core/review')).readReview([first, ...others], host);
}
