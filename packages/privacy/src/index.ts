export { type Audit, audit, type Sighting } from './audit.ts';
export { describeMasked } from './describe.ts';
export { masksIn, maskTexts, placesOf } from './mask-text.ts';
export { OMISSIONS, type Omission } from './omit.ts';
export type { OwnRules } from './own-rules.ts';
export { inRanges, parseRanges, type Range } from './ranges.ts';
export { addCounts, maskSecrets, maskSecretsIn, redact } from './redact.ts';
export { type Selection, select } from './select.ts';
