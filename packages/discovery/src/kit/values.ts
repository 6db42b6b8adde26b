/** Narrowing that readers need beyond the model's own. */

import { type Fields, records, string, whole } from '@vibe-replay/model';
import { sha256 } from '@vibe-replay/platform';

export const text = (value: unknown): string => string(value) ?? '';

/** A message's content, which is one text or a list of blocks, as blocks. */
export const contentBlocks = (content: unknown): Fields[] =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : records(content);

export const integer = (value: unknown): number | null => (Number.isSafeInteger(value) ? Number(value) : null);

/** The first of these arguments that has text. Their names are parted by spaces. */
export const argument = (args: Fields, names: string): string | null =>
  names.split(' ').reduce<string | null>((found, name) => found || string(args[name]), null);

/** An event's `copyKey`, from whatever names the step in the same way in every copy. Give it no session text. */
export const copyKeyOf = (name: string): number => Number.parseInt(sha256(name).slice(0, 13), 16);

export const millisecondsBetween = (start: string | null, end: string | null): number | null =>
  whole(Date.parse(end ?? '') - Date.parse(start ?? ''));

/** `String` throws on an object whose JSON has a key named `toString`. */
export const asText = (value: unknown): string => (typeof value === 'object' ? JSON.stringify(value) : String(value));
