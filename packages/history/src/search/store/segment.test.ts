import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { removeScratch, scratch } from '@vibe-replay/discovery/testing';
import { newDatabase } from '@vibe-replay/platform';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { indexedWords } from '../words.ts';
import { numberOfText } from './outline.ts';
import { pruned } from './prune.ts';
import { unpackBlock, withSegments } from './segment.ts';
import { writeSegment } from './segment-file.ts';
import { SegmentWriter } from './segment-writer.ts';

afterAll(removeScratch);

const reply = (text, masked?) => ({
  step: '1',
  time: null,
  kind: 'reply',
  // So both the talk and the work get some.
  isResult: text.length % 2 ? true : undefined,
  texts: [text, ''],
  masked: masked && [masked, ''],
});

async function segmentOf(documents) {
  const folder = scratch();
  const names = [];
  const writer = new SegmentWriter(folder, ({ segments }) => names.push(...Object.keys(segments)));
  await writer.add('only', { stamp: 1 }, documents);
  writer.flush();
  return { path: join(folder, names[0]), use: (work) => withSegments(folder, names, (at) => work(at(names[0]))) };
}

test('any text is found by its own words, as a query would give them', async () => {
  const piece = fc.oneof(fc.string({ unit: 'binary-ascii' }), fc.string(), fc.string({ unit: 'grapheme' }));
  const texts = fc
    .sample(fc.array(piece, { maxLength: 3 }), { seed: 7, numRuns: 500 })
    .map((pieces) => `start ${pieces.join('')} end`);
  const { use } = await segmentOf(texts.map((text) => reply(text)));
  const found = await use((segment) => texts.map((text) => segment.textsWith([[{ words: indexedWords(text) }]])));
  expect(texts.filter((_, row) => !found[row].map(numberOfText).includes(row))).toEqual([]);
});

test('pruning, also a second time, leaves the words of the kept documents and no trace of the others', async () => {
  const word = fc.string({ unit: fc.constantFrom(...'abя'), minLength: 1, maxLength: 9, size: 'max' });
  const isKept = (number) => number < 20 || (number >= 250 && number < 380);
  const documents = fc
    .sample(fc.array(word, { minLength: 1, maxLength: 400, size: 'max' }), { seed: 7, numRuns: 400 })
    .map((words, number) =>
      isKept(number)
        ? reply(words.join(' '))
        : reply(`${words.join(' ')} 0forgotten lostName${number}`, number % 2 ? undefined : '1forgotten'),
    );
  const spans = [
    { from: 0, to: 20 },
    { from: 250, to: 380 },
  ];
  const folder = scratch();
  const { path } = await segmentOf(documents);
  writeSegment(folder, 'once', await pruned(path, [{ from: 0, to: 100 }, spans[1]]));
  writeSegment(folder, 'twice', await pruned(join(folder, 'once'), spans));
  const contentsOf = async (file) => {
    const database = await newDatabase(readFileSync(file));
    database.run('CREATE VIRTUAL TABLE terms USING fts4aux(words)');
    const [terms, blocks] = database.exec('SELECT * FROM terms; SELECT documents FROM blocks');
    database.close();
    return { terms: terms.values, text: blocks.values.map(([block]) => unpackBlock(block).join('')).join('') };
  };
  const alone = await segmentOf(documents.filter((_, number) => isKept(number)));
  expect(await contentsOf(join(folder, 'twice'))).toEqual(await contentsOf(alone.path));
  expect([path, join(folder, 'twice')].map((file) => readFileSync(file).includes('forgotten'))).toEqual([true, false]);

  await withSegments(folder, ['twice'], (at) => {
    const segment = at('twice');
    for (const number of [0, 19, 250, 379]) {
      const [text] = documents[number].texts;
      expect(segment.document(number).texts[0]).toBe(text);
      const texts = segment.textsWith([[{ words: text.split(' ').slice(0, 3) }]]);
      expect(texts.map(numberOfText)).toContain(number);
    }
  });
});
