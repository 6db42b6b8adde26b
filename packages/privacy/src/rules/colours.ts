import type { Find, Finding } from './finding.ts';

const CODE = /\x1b\[[\d;:]*[mK]/g;

/** Searches a text as it is shown, without its colour codes, and gives findings at their places in the original. */
export function findThroughColours(text: string, find: Find): Finding[] {
  const found: Finding[] = [];
  if (!text.includes('\x1b')) {
    find(text, found);
    return found;
  }
  const plain = text.replace(CODE, '');
  find(plain, found);
  if (!found.length) return found;
  const origins = new Uint32Array(plain.length);
  let [position, count] = [0, 0];
  for (const { 0: code, index } of text.matchAll(CODE)) {
    while (position < index) origins[count++] = position++;
    position += code.length;
  }
  while (position < text.length) origins[count++] = position++;
  return found.map((finding) => ({
    ...finding,
    start: origins[finding.start] ?? 0,
    end: (origins[finding.end - 1] ?? 0) + 1,
  }));
}
