import type { DisclosedReview } from '@vibe-replay/privacy/review';
import { reviewAddition } from '@vibe-replay/replay-file/review';
import { type ExportOptions, exportHtml } from '../html/index.ts';
import { reviewJson } from './json.ts';

export { includedSteps } from './json.ts';

type Write = (review: DisclosedReview, options: ExportOptions) => Iterable<string> | AsyncIterable<string>;

const reviewHtml: Write = ({ review, sessions }, options) =>
  exportHtml(sessions, options, reviewAddition(review, sessions));

/** Each with the file's name where only a folder is given. The Markdown parser is loaded only for those that need it. */
export const REVIEW_FORMATS = {
  html: { fileName: 'review.html', write: reviewHtml },
  json: { fileName: 'review.json', write: reviewJson },
  markdown: {
    fileName: 'review.md',
    async *write(review) {
      yield* (await import('./markdown.ts')).reviewMarkdown(review);
    },
  },
  summary: {
    fileName: 'summary.md',
    async *write(review) {
      yield* (await import('./summary.ts')).reviewSummary(review);
    },
  },
  brief: {
    fileName: 'brief.md',
    async *write({ review, sessions }) {
      yield (await import('@vibe-replay/model/brief')).reviewBriefOf(review, sessions);
    },
  },
} satisfies Record<string, { fileName: string; write: Write }>;

export type ReviewFormat = keyof typeof REVIEW_FORMATS;
