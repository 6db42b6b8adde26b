import { isMarker, jsonText, type Session, statsOf } from '@vibe-replay/model';
import { reviewOverviewOf } from '@vibe-replay/model/review';
import type { DisclosedReview } from '@vibe-replay/privacy/review';

/** The steps that a session includes, as `--steps` takes them: `40-88,91`. */
export function includedSteps({ events }: Session): string {
  const runs: string[][] = [[]];
  for (const event of events) {
    if (isMarker(event)) runs.push([]);
    else runs.at(-1)?.push(event.step);
  }
  return runs.flatMap((run) => (run.length > 1 ? `${run[0]}-${run.at(-1)}` : run)).join(',');
}

export function reviewJson({ review, sessions }: DisclosedReview): string[] {
  const { files, ...header } = review;
  const { costUsd, cost: _, ...overview } = reviewOverviewOf(review, sessions);
  const described = sessions.map((session) => {
    const { id, source, assistant, title, comments } = session;
    return { id, source, assistant, title, steps: includedSteps(session), costUsd: statsOf(session).costUsd, comments };
  });
  return [jsonText({ ...header, sessions: described, files, overview, costUsd }, 2), '\n'];
}
