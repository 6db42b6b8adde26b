import { type Fields, fields, type SessionBuilder, string } from '@vibe-replay/model';
import { openingTag, tagText } from '../../kit/tags.ts';

/** Content is a text, a part, or a list of either. */
export const partsOf = (content: unknown): Fields[] =>
  [content].flat().map((part) => (typeof part === 'string' ? { text: part } : fields(part)));

/** After a resume, a reply's content repeats its thinking and its calls. */
export const textsOf = (content: unknown): string[] =>
  partsOf(content).flatMap((part) => (part.thought ? [] : (string(part.text) ?? [])));

export const textOf = (content: unknown): string => textsOf(content).join('');

export const imagesOf = (content: unknown, builder: SessionBuilder): string[] =>
  partsOf(content).flatMap((part) => {
    const data = string(fields(part.inlineData).data);
    return data ? builder.addImage(data) : [];
  });

/** The summary that stands in for a compressed history. It is sent in the user's name. */
export function summaryOf({ type, content }: Fields): string | null {
  const text = type === 'user' ? textOf(content).replace(/^\s*```\w*/, '') : '';
  return ['state_snapshot', 'scratchpad'].includes(openingTag(text)) ? tagText(text, 'state_snapshot') : null;
}
