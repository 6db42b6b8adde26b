export { type FoundReview, findReview, readReview } from './find.ts';
export { prepareReview, scanReview } from './prepare.ts';
export { rangeOf } from './range.ts';
