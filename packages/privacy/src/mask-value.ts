import { maskSecretsIn } from './redact/redact.ts';
import type { OwnRules } from './rules/own/own-rules.ts';

/** Fields that a caller passes back to us or to git. A rule as short as `42` would make them useless. */
const REFERENCE = /^(?:step|commit|source|evidence|(?:session|conversation)Id|leftOutAsCurrent|[a-z]+At|time)$/;

function rewriteTexts<Value>(value: Value, rewrite: (text: string) => string): Value {
  return JSON.parse(JSON.stringify(value), (name, each: unknown) =>
    typeof each === 'string' && !REFERENCE.test(name) ? rewrite(each) : each,
  );
}

/** Masks, as for a model, the texts of a JSON value that stand outside any session: commit subjects, paths, errors. */
export function maskValue<Value>(value: Value, rules?: OwnRules): Value {
  const texts = new Set<string>();
  rewriteTexts(value, (text) => {
    texts.add(text);
    return text;
  });
  const masked = maskSecretsIn([...texts], rules);
  const maskedOf = new Map([...texts].map((text, index) => [text, masked[index] ?? '']));
  return rewriteTexts(value, (text) => maskedOf.get(text) ?? '');
}
