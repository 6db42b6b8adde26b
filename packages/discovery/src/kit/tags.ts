/** Clients wrap injected text in XML-like tags, without escaping what is inside. */

/** The text from a tag's first opening to its last closing, or null. */
export function tagText(text: string, tag: string): string | null {
  const start = text.indexOf(`<${tag}>`);
  const end = text.lastIndexOf(`</${tag}>`);
  return start < 0 || end < start ? null : text.slice(start + tag.length + 2, end);
}

/** The name of the tag that a text opens with, or an empty string. */
export const openingTag = (text: string): string => /^\s*<([\w-]+)[\s>]/.exec(text)?.[1] ?? '';

/** Removes blocks of these tags from both ends of a text. One in the middle is the writer's own. */
export function withoutOuterTags(text: string, tags: ReadonlySet<string>): string {
  let rest = text;
  for (let tag = openingTag(rest); tags.has(tag); tag = openingTag(rest)) {
    const end = rest.indexOf(`</${tag}>`);
    if (end < 0) break;
    rest = rest.slice(end + tag.length + 3).replace(/^[\r\n]+/, '');
  }
  for (;;) {
    const tag = /<\/([\w-]+)>\s*$/.exec(rest.slice(-80))?.[1];
    const start = tag && tags.has(tag) ? rest.lastIndexOf(`<${tag}>`) : -1;
    if (start < 0) return rest;
    rest = rest.slice(0, start).trimEnd();
  }
}

/** A message without the tag that wraps it, or each of its blocks. */
export function unwrapped(message: string): string {
  const text = message.trim();
  const tag = openingTag(text);
  if (!tag || !text.endsWith(`</${tag}>`)) return text;
  const inner = text.slice(text.indexOf('>') + 1);
  return inner.replaceAll(`</${tag}>`, '').replaceAll(`<${tag}>`, '').trim();
}
