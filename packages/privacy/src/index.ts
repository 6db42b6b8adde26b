export { describeMasked } from './describe.ts';
export { MASKS } from './finding.ts';
export { addCounts, redact } from './redact.ts';
