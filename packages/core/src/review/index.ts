export { type FoundReview, findReview } from './find.ts';
export { prepareReview, scanReview } from './prepare.ts';
export { type Range, rangeOf } from './range.ts';
export { readReview, type StoredReview } from './stored.ts';
