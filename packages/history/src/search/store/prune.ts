import { TEXTS_PER_ROW } from './rows.ts';
import { type Contents, packBlock, type Segment } from './segment.ts';
import type { Span } from './segment-list.ts';
import { NumberReader, writeNumber } from './varint.ts';
import { Groups } from './word-pages.ts';

/** A page with only the groups of kept texts, and only the words that still have some. `isKept` is by text. */
function prunedPage(page: Buffer, isKept: Uint8Array): Buffer {
  const pruned = Buffer.allocUnsafe(page.length);
  const groups = Buffer.allocUnsafe(page.length);
  let end = 0;
  for (const reader = new NumberReader(page); reader.at < page.length; ) {
    const start = reader.at;
    const wordEnd = reader.skip();
    let size = 0;
    let last = 0;
    for (const group = new Groups(page.subarray(start, reader.skip())); group.next(); ) {
      if (!isKept[group.text]) continue;
      size = group.copyTo(groups, writeNumber(groups, size, group.text - last));
      last = group.text;
    }
    if (!size) continue;
    end = writeNumber(pruned, end + page.copy(pruned, end, start, wordEnd), size);
    end += groups.copy(pruned, end, 0, size);
  }
  return pruned.subarray(0, end);
}

function firstWordOf(page: Buffer): string {
  const reader = new NumberReader(page);
  const length = reader.number();
  return page.toString('utf8', reader.at, reader.at + length);
}

/**
 * A segment without the text or the words of any document outside these spans. The others keep their numbers, so
 * nothing has to be split into words again.
 */
export function pruned(segment: Segment, spans: Span[]): Contents {
  const { outline, rows } = segment;
  const documents = new Uint8Array(outline.documents);
  const texts = new Uint8Array(outline.rows * TEXTS_PER_ROW);
  for (const { from, to } of spans) {
    documents.fill(1, from, to);
    texts.fill(1, rows.firstOf(from) * TEXTS_PER_ROW, rows.firstOf(to) * TEXTS_PER_ROW);
  }
  const pages = outline.firstWords
    .map((_, number) => prunedPage(segment.page(number), texts))
    .filter(({ length }) => length);
  const blocks = outline.blockStarts.map((start, number) => {
    const isKept = documents.subarray(start, outline.blockStarts[number + 1]);
    if (!isKept.includes(0)) return segment.block(number);
    return packBlock(
      isKept.includes(1) ? segment.linesIn(number).map((line, at) => (isKept[at] ? line.toString() : '')) : [],
    );
  });
  return { outline: { ...outline, firstWords: pages.map(firstWordOf) }, rows, pages, blocks };
}
