import { expect, test } from 'vitest';
import { call, edit, note, prompt, read, reply, sessionOf, shell } from '../testing.ts';
import { chapterAt, chaptersOf } from './chapters.ts';

const reads = (count) => Array.from({ length: count }, () => read('a.js'));
const commit = (subject, flags = '') => shell(`git commit ${flags} -m "${subject}"`, `[main 1a2b3c4] ${subject}`);
const todos = (...done) =>
  call('todo', {
    changed: null,
    todos: ['Parse', 'Render'].map((text) => ({ text, status: done.includes(text) ? 'done' : 'pending' })),
  });
const chapters = (...events) => chaptersOf(sessionOf(events.flat()).events);
const outline = (...events) => chapters(...events).map(({ title, calls }) => [title, calls]);

test('each turn is a chapter, and a prompt typed mid-turn opens none', () => {
  expect(
    chapters(note('info'), prompt('One'), reads(2), prompt('Also', { midTurn: true }), prompt('Two'), reply('Done')),
  ).toMatchObject([
    { title: 'One', step: '1', lastStep: '5', calls: 2 },
    { title: 'Two', step: '6', lastStep: '7', calls: 0 },
  ]);
});

test('a short turn is not cut at its commits', () => {
  expect(outline(prompt('Go'), reads(12), commit('Add a'), reads(12))).toEqual([['Go', 25]]);
});

test('a long turn is cut after each commit with its push, under the commit’s subject', () => {
  expect(outline(prompt('Go'), reads(15), commit('Add a'), shell('git push'), reads(15), commit('Add b'))).toEqual([
    ['Add a', 17],
    ['Add b', 16],
  ]);
});

test('an amend moves the cut', () => {
  expect(
    outline(
      prompt('Go'),
      reads(15),
      commit('Add a'),
      reads(3),
      commit('Add all of a', '--amend'),
      edit('/p/b.js'),
      reads(14),
    ),
  ).toEqual([
    ['Add all of a', 20],
    ['Work on b.js', 15],
  ]);
});

test('without commits, it is cut where a to-do is finished', () => {
  expect(outline(prompt('Go'), todos(), reads(15), todos('Parse'), reads(15), todos('Parse', 'Render'))).toEqual([
    ['Parse', 17],
    ['Render', 16],
  ]);
});

test('no cut leaves fewer than ten calls on either side', () => {
  expect(outline(prompt('Go'), reads(3), commit('Early'), reads(40), commit('Late'), reads(3))).toHaveLength(1);
});

test('a very long turn is cut at a passing test run, and failing that every 30 calls', () => {
  const passing = shell('pytest', '=== 4 passed in 0.1s ===');
  expect(outline(prompt('Go'), reads(39), passing, reads(40)).map(([, calls]) => calls)).toEqual([40, 40]);
  expect(outline(prompt('Go'), reads(95)).map(([, calls]) => calls)).toEqual([30, 30, 35]);
});

test('a nested step is in the chapter of its main step', () => {
  const all = chapters(prompt('One'), reads(2), prompt('Two'), reads(2));
  expect(['1', '3.9', '4', '6.1.2'].map((step) => chapterAt(all, step))).toEqual([0, 0, 1, 1]);
});

test('a marker opens a chapter only where it hides a prompt', () => {
  const gap = (turns) => ({ ...note('leftOut', 'Left out'), span: { lastStep: '9', turns } });
  expect(outline(prompt('One'), gap(0), reads(1), gap(1), reads(2))).toEqual([
    ['One', 1],
    ['Left out', 2],
  ]);
});
