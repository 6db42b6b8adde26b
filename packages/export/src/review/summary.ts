import { reviewOverviewOf } from '@vibe-replay/model/review';
import type { DisclosedReview } from '@vibe-replay/privacy/review';
import { quietly, withoutClosingWords } from '../markdown/summary.ts';
import { reviewSections } from './sections.ts';

const MAX_LINES = 60;
/** Tried in order until the description fits. The last always does. */
const SIZES = [
  { toldTasks: 3, titledTasks: 0, listLength: 40, quoteLength: 500 },
  { toldTasks: 12, titledTasks: 0, listLength: 6, quoteLength: 240 },
  { toldTasks: 6, titledTasks: 8, listLength: 5, quoteLength: 240 },
  { toldTasks: 4, titledTasks: 8, listLength: 4, quoteLength: 240 },
  { toldTasks: 3, titledTasks: 8, listLength: 3, quoteLength: 240 },
];

/** One pull request description, however many sessions there were. */
export function reviewSummary(disclosed: DisclosedReview): string[] {
  const overview = reviewOverviewOf(disclosed.review, disclosed.sessions);
  const tasks = overview.tasks.filter(({ shas }) => shas.length).length;
  let text = '';
  for (const size of SIZES.filter((each) => each.titledTasks || each.toldTasks >= tasks)) {
    text = reviewSections(disclosed, overview, { ...size, escapeText: quietly, at: () => '' });
    if (text.split('\n').length < MAX_LINES) break;
  }
  return [`${withoutClosingWords(text)}\n`];
}
