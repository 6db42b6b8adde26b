/** One spelling for a model's name, without its provider and its options in brackets. */
export function modelKey(model: string): string {
  return model
    .toLowerCase()
    .replace(/\[fast=true\]$/, '-fast')
    .replace(/^.*(?:\/|anthropic\.|openai\.)|\[.*\]$/g, '')
    .replace(/-v\d+:\d+$|-v\d+(?=@)|(?<=^claude-.*\d)-v\d+$/, '')
    .replace(/[.@: ()]+/g, '-')
    .replace(/-$/, '')
    .replace(/^claude-(\d(?:-\d)?)-(opus|sonnet|haiku)/, 'claude-$2-$1')
    .replace(/^(claude-\w+-\d)-0(?=-|$)/, '$1');
}

/** Endings that say how a model was run, or which release of it. */
const ENDING = /-(?:thinking|none|minimal|low|medium|(?:x|extra-)?high|max|fast|1m|latest|\d{8}|\d{4}-\d\d-\d\d)$/;

/** A model's key, and then the same with one ending fewer each time. An ending can be part of a real name. */
export function keysOf(model: string): string[] {
  let key = modelKey(model);
  const keys = [key];
  while (ENDING.test(key)) {
    key = key.replace(ENDING, '');
    keys.push(key);
  }
  return keys;
}

/** After a prefix, these make another model or another rate: a version number, or a word such as `tts`. */
const ANOTHER_MODEL = /^-\d\d?(?:-|$)|-(?:tts|image|audio|live|free)\b/;

/** Whether a key is a variant of the model that a prefix names, such as its preview. */
export const isVariantOf = (key: string, prefix: string): boolean =>
  key.startsWith(`${prefix}-`) && !ANOTHER_MODEL.test(key.slice(prefix.length));
