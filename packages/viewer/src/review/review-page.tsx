import { describeSize, describeTraced } from '@vibe-replay/model/review';
import type { JSX } from 'preact';
import type { ReplayData } from '../data/replay-data.ts';

export function ReviewPage({ replay }: { replay: ReplayData }): JSX.Element {
  const { review } = replay.manifest;
  if (!review) return <main class="plain">This file holds no review.</main>;
  return (
    <main class="plain">
      <h1>{review.title}</h1>
      <p>
        {describeSize(review, review.overview)}. {describeTraced(review.overview.traced)}.
      </p>
      <ul>
        {review.files.map(({ path }) => (
          <li key={path}>{path}</li>
        ))}
      </ul>
    </main>
  );
}
