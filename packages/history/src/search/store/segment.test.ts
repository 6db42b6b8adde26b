import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inflateSync } from 'node:zlib';
import { removeScratch, scratch } from '@vibe-replay/discovery/testing';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { DamagedSegment } from './piece-file.ts';
import { pruned } from './prune.ts';
import { TEXTS_PER_ROW } from './rows.ts';
import { withSegments, writeSegment } from './segment.ts';
import { SegmentWriter } from './segment-writer.ts';
import { Tally } from './tally.ts';

afterAll(removeScratch);

/** One segment, with a document for each list of words. */
function segmentOf(texts) {
  const folder = scratch();
  const names = [];
  const writer = new SegmentWriter(folder, ({ segments }) => names.push(...Object.keys(segments)));
  const documents = texts.map((words) => ({ step: '1', time: null, kind: 'reply', texts: [words.join(' '), ''] }));
  writer.add('only', { stamp: 1, path: '' }, documents);
  writer.flush();
  return { path: join(folder, names[0]), use: (work) => withSegments(folder, names, (at) => work(at(names[0]))) };
}

function countsIn(segment, phrase) {
  const tally = new Tally();
  tally.clear(segment.outline.rows * TEXTS_PER_ROW);
  segment.count(phrase, 1, tally);
  return tally.counts;
}

test('a segment counts each phrase as reading its texts would, across many pages of words', async () => {
  const word = fc.string({ unit: fc.constantFrom(...'abя'), minLength: 1, maxLength: 9, size: 'max' });
  const texts = fc.sample(fc.array(word, { maxLength: 400, size: 'max' }), { seed: 7, numRuns: 400 });
  const { path, use } = segmentOf(texts);
  expect(readFileSync(path).length).toBeGreaterThan(300_000);
  const short = word.map((each) => each.slice(0, 2));
  const phrase = fc.record({
    words: fc.array(fc.oneof(short, short, word), { minLength: 1, maxLength: 3 }),
    longer: fc.boolean(),
  });
  const byReading = (text, { words, longer }) =>
    text.filter((_, start) =>
      words.every((each, at) =>
        longer && at === words.length - 1 ? text[start + at]?.slice(0, -1).startsWith(each) : text[start + at] === each,
      ),
    ).length;
  await use((segment) =>
    fc.assert(
      fc.property(phrase, (each) => {
        const counts = countsIn(segment, each);
        expect(texts.map((_, row) => counts[row * TEXTS_PER_ROW])).toEqual(texts.map((text) => byReading(text, each)));
      }),
      { seed: 7, numRuns: 200 },
    ),
  );
});

test('a phrase is found at the end of a text of any length, and not 65,536 words apart', async () => {
  const text = (length) => ['sea', ...Array(length - 3).fill('and'), 'river', 'otter'];
  const lengths = [256, 257, 258, 65_536, 65_537, 65_538];
  const found = await segmentOf(lengths.map(text)).use((segment) => [
    segment.textsWith({ words: ['river', 'otter'] }).length,
    segment.textsWith({ words: ['sea', 'otter'] }),
  ]);
  expect(found).toEqual([lengths.length, []]);
});

test('a very long word is indexed in parts, and kept whole', async () => {
  const long = 'a1'.repeat(50_000);
  const found = await segmentOf([['before'], [long]]).use((segment) => [
    countsIn(segment, { words: ['a1a1'], longer: true })[TEXTS_PER_ROW],
    segment.document(1).texts[0] === long,
  ]);
  expect(found).toEqual([500, true]);
});

test('pruning leaves what indexing the kept documents alone would give, and no trace of the others', async () => {
  const word = fc.string({ unit: fc.constantFrom(...'abя'), minLength: 1, maxLength: 9, size: 'max' });
  const isKept = (number) => number < 20 || (number >= 250 && number < 380);
  const texts = fc
    .sample(fc.array(word, { maxLength: 400, size: 'max' }), { seed: 7, numRuns: 400 })
    .map((words, number) => (isKept(number) ? words : [...words, '0forgotten', `zz${number}`]));
  const spans = [
    { from: 0, to: 20 },
    { from: 250, to: 380 },
  ];
  const after = await segmentOf(texts).use((segment) => pruned(segment, spans));
  const alone = await segmentOf(texts.map((words, number) => (isKept(number) ? words : []))).use((segment) =>
    segment.outline.firstWords.map((_, page) => segment.page(page)),
  );
  expect(Buffer.concat(after.pages).equals(Buffer.concat(alone))).toBe(true);
  expect(after.outline.firstWords.join()).not.toMatch(/forgotten|zz/);
  expect(after.blocks.map((block) => inflateSync(block)).join()).not.toContain('forgotten');

  const folder = scratch();
  writeSegment(folder, 'pruned', after);
  await withSegments(folder, ['pruned'], (at) => {
    for (const number of [0, 19, 250, 379]) {
      expect(at('pruned').document(number).texts[0]).toBe(texts[number].join(' '));
      expect(at('pruned').textsWith({ words: texts[number].slice(0, 3) })).toContain(number * TEXTS_PER_ROW);
    }
  });
});

test('whichever byte of a segment goes bad, reading it reports damage', async () => {
  const { path, use } = segmentOf([['otter', 'beaver']]);
  const intact = readFileSync(path);
  const readAll = (segment) => [segment.textsWith({ words: ['otter'] }), segment.rows, segment.document(0)];
  for (let at = 0; at < intact.length; at++) {
    writeFileSync(path, Buffer.from(intact).fill(intact[at] ^ 0x44, at, at + 1));
    await expect(use(readAll), `byte ${at}`).rejects.toThrow(DamagedSegment);
  }
});
