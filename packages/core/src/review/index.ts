export { type FoundReview, findReview } from './find.ts';
export { prepareReview, scanReview } from './prepare.ts';
export { rangeOf } from './range.ts';
export { readReview } from './stored.ts';
