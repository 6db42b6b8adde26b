import { expect, test } from 'vitest';
import { hitLines } from '../steps/search-hits.ts';
import { terminalLines } from './ansi.ts';
import { changedWords, hunkLines } from './diff-lines.ts';
import { excerptOf } from './line.ts';

test('a colour carries over line ends, and other codes are dropped', () => {
  const lines = terminalLines('\x1b[2Ka \x1b[31mb\nc\x1b[0m \x1b[38;2;1;2;3md\x1b[38;5;196me\n');
  expect(lines.map(({ text }) => text)).toEqual(['a b', 'c de']);
  expect(lines[1].stretches.map(({ style }) => style['--ansi'])).toEqual([
    'var(--ansi-red)',
    'rgb(1, 2, 3)',
    'rgb(255, 0, 0)',
  ]);
});

test('a diff is numbered on both sides, and only the words that changed are marked', () => {
  const lines = hunkLines({
    oldStart: 4,
    newStart: 7,
    diff: ' a\n-const total = price;\n+// unrelated\n+const total = net;',
  });
  expect(lines.map(({ numbers }) => numbers)).toEqual([
    [4, 7],
    [5, null],
    [null, 8],
    [null, 9],
  ]);
  expect(lines.map((line) => changedWords(line).map(({ start, end }) => line.text.slice(start, end)))).toEqual([
    [],
    ['price'],
    [],
    ['net'],
  ]);
});

test('one enormous line is excerpted at both ends', () => {
  const { head, tail } = excerptOf([{ text: `start${'x'.repeat(100_000)}end` }]);
  expect([head[0].text.slice(0, 5), tail[0].text.slice(-3)]).toEqual(['start', 'end']);
  expect(head[0].text.length + tail[0].text.length).toBeLessThan(3000);
});

test('search hits are gathered under their files, context included', () => {
  const lines = hitLines('/p/a-1.js-1-before\n/p/a-1.js:2:hit\n--\n/p/b.js:9:x: 1:', '/p');
  expect(lines.map(({ text, numbers }) => `${numbers?.[0] ?? ''} ${text}`)).toEqual([
    ' a-1.js',
    '1 before',
    '2 hit',
    ' --',
    ' b.js',
    '9 x: 1:',
  ]);
});
