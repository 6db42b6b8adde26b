export { type Audience, type Disclosed, disclose, type Policy } from './policy.ts';
export { type Audit, audit, type Sighting } from './redact/audit.ts';
export { describeMasked } from './redact/describe.ts';
export { masksIn, maskTexts, placesOf } from './redact/mask-text.ts';
export { addCounts, maskSecrets, maskSecretsIn, redact, secretsOf } from './redact/redact.ts';
export type { OwnRules } from './rules/own-rules.ts';
export { OMISSIONS, type Omission } from './select/omit.ts';
export { inRanges, parseRanges, type Range } from './select/ranges.ts';
export { type Selection, select } from './select/select.ts';
