import { changesOf, reviewOverviewOf } from '@vibe-replay/model/review';
import type { DisclosedReview } from '@vibe-replay/privacy/review';
import { quietly, withoutClosingWords } from '../markdown/summary.ts';
import { reviewSections } from './sections.ts';

const MAX_LINES = 60;
/** Tried in order until the description fits. The last always does. */
const SIZES = [
  { toldChanges: 3, titledChanges: 0, requestsEach: 6, pointsEach: 8, listLength: 6, quoteLength: 500 },
  { toldChanges: 30, titledChanges: 0, requestsEach: 2, pointsEach: 3, listLength: 5, quoteLength: 200 },
  { toldChanges: 8, titledChanges: 12, requestsEach: 1, pointsEach: 2, listLength: 5, quoteLength: 200 },
  { toldChanges: 4, titledChanges: 12, requestsEach: 1, pointsEach: 1, listLength: 4, quoteLength: 200 },
];

/** One pull request description, however many sessions there were. */
export function reviewSummary(disclosed: DisclosedReview): string[] {
  const overview = reviewOverviewOf(disclosed.review, disclosed.sessions);
  const changes = changesOf(disclosed.review.commits, overview.tasks).length;
  let text = '';
  for (const size of SIZES.filter((each) => each.titledChanges || each.toldChanges >= changes)) {
    text = reviewSections(disclosed, overview, {
      ...size,
      hasResults: size === SIZES[0],
      hasAllChecks: false,
      escapeText: quietly,
      at: () => '',
    });
    if (text.split('\n').length < MAX_LINES) break;
  }
  return [`${withoutClosingWords(text)}\n`];
}
