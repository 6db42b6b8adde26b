import { join } from 'node:path';
import { openFile } from '@vibe-replay/discovery';
import {
  assistant,
  hostAt,
  PIXEL,
  removeScratch,
  scratch,
  tool,
  transcript,
  user,
} from '@vibe-replay/discovery/testing';
import { maskTexts, select } from '@vibe-replay/privacy';
import { afterAll, expect, test } from 'vitest';
import { load } from '../prepare.ts';
import { excessOver } from './compare.ts';

afterAll(removeScratch);

const picture = (data) => ({ type: 'image', source: { type: 'base64', media_type: 'image/png', data } });
const records = [
  user([{ type: 'text', text: 'Bill Zorblax' }, picture(PIXEL), picture(`${PIXEL.slice(0, -4)}AAAA`)]),
  tool('Bash', { command: 'cat list', accounts: { Quux: 7 } }, 'first\nInitech\nlast'),
  assistant('Billed'),
];
const home = scratch({ 's.jsonl': transcript(records) });
const [listing] = await openFile(join(home, 's.jsonl'), hostAt(home));
const whole = await load(listing);

// These are the choices that only the page offers.
test('a single step that was left out must stay out', () => {
  const copy = select(whole, { droppedSteps: ['2'] });
  expect(excessOver(copy, whole)).toEqual(['steps']);
  expect(excessOver(copy, select(whole, { steps: [[3, 3]] }))).toEqual([]);
});

test('one dropped image is not made up for by dropping another', () => {
  const [first, second] = whole.images.map(({ id }) => select(whole, { droppedImages: [id] }));
  expect(excessOver(first, whole)).toEqual(['images']);
  expect(excessOver(first, second)).toEqual(['images']);
  expect(excessOver(first, select(whole, { omit: ['images'] }))).toEqual([]);
});

test.each([
  ['the end of a line', 'Zorblax'],
  ['the start of a line', 'Bill Z'],
  ['a whole line', 'Initech'],
  ["an argument's name", 'Quux'],
])('a mask over %s must stay, and more can be added', (_, text) => {
  const copy = maskTexts(whole, [text]);
  expect(excessOver(copy, whole)).toEqual(['masked-text']);
  expect(excessOver(copy, maskTexts(copy, ['Bill', 'first', 'cat']))).toEqual([]);
});
