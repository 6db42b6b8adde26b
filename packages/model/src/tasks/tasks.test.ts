import { expect, test } from 'vitest';
import { call, edit, note, prompt, read, reply, request, sessionOf, shell } from '../testing.ts';
import { taskAt } from './figures.ts';
import { tasksOf } from './tasks.ts';

const reads = (count) => Array.from({ length: count }, () => read('a.js'));
const commit = (subject, flags = '') => shell(`git commit ${flags} -m "${subject}"`, `[main 1a2b3c4] ${subject}`);
const tasks = (...events) => tasksOf(sessionOf(events.flat()));
const outline = (...events) => tasks(...events).map(({ title, step }) => `${step} ${title}`);

test('a request, its approval and its commit are one task', () => {
  expect(
    tasks(
      prompt('Show progress while importing'),
      reply('I can count pages.\n\nShall I show it as **n / 500** on the page?'),
      prompt('yes'),
      edit('/p/import.js'),
      reply('Each page now reports as it arrives.'),
      prompt('commit this'),
      commit('Stream import progress'),
      reply('Committed.'),
    ),
  ).toMatchObject([
    {
      title: 'Stream import progress',
      step: '1',
      lastStep: '8',
      asked: { step: '1' },
      decided: [{ step: '3', answer: 'yes', questionStep: '2', question: 'Shall I show it as n / 500 on the page?' }],
      result: { step: '5' },
      turns: [{ step: '1' }, { step: '3' }, { step: '6' }],
      commits: [{ sha: '1a2b3c4' }],
      files: ['/p/import.js'],
      calls: 2,
    },
  ]);
});

test('a nested step is in the task of its main step', () => {
  const all = tasks(prompt('Mend the cart'), edit('a'), reply('Done'), prompt('Write a guide'), edit('b'));
  expect(['1', '2.9', '4', '5.1.2'].map((step) => taskAt(all, step))).toEqual([0, 0, 1, 1]);
});

const work = (path, count) => [edit(path), ...reads(count)];

test('a long turn is cut after each commit with its push, under the commit’s subject', () => {
  expect(
    outline(
      prompt('Build it'),
      work('a', 15),
      commit('Add the cart'),
      shell('git push'),
      work('b', 15),
      commit('Add the till'),
    ),
  ).toEqual(['1 Add the cart', '20 Add the till']);
});

test('an amend moves the cut', () => {
  expect(
    outline(
      prompt('Build it'),
      work('a', 15),
      commit('Add a cart'),
      reads(3),
      commit('Add all the cart', '--amend'),
      work('/p/b.js', 14),
    ),
  ).toEqual(['1 Add all the cart', '23 Changes to b.js']);
});

test('a short turn is not cut, and no cut leaves fewer than ten calls or no work', () => {
  expect(outline(prompt('Build it'), work('a', 12), commit('Add the cart'), work('b', 12))).toHaveLength(1);
  expect(outline(prompt('Build it'), work('a', 3), commit('Add the cart'), work('b', 40))).toHaveLength(1);
  expect(outline(prompt('Build it'), work('a', 20), commit('Add the cart'), reads(40))).toHaveLength(1);
});

test('without commits, a long turn is cut where a to-do is finished', () => {
  const todos = (...done) =>
    call('todo', {
      changed: null,
      todos: ['Parse the feed', 'Render the feed'].map((text) => ({
        text,
        status: done.includes(text) ? 'done' : 'pending',
      })),
    });
  expect(
    outline(
      prompt('Build it'),
      todos(),
      work('a', 15),
      todos('Parse the feed'),
      work('b', 15),
      todos('Parse the feed', 'Render the feed'),
    ),
  ).toEqual(['1 Parse the feed', '20 Render the feed']);
});

test('nothing is joined across prompts that were left out, and a marker is no task', () => {
  const gap = (turns) => ({ ...note('leftOut', 'Left out'), span: { lastStep: '9', turns } });
  expect(
    tasks(
      gap(2),
      prompt('Mend the cart'),
      gap(0),
      edit('a'),
      reply('Shall I go on to the till?'),
      gap(1),
      prompt('yes'),
      edit('a'),
      gap(1),
    ),
  ).toMatchObject([
    { step: '1', lastStep: '6', asked: { step: '2' } },
    { step: '7', lastStep: '9', asked: null, decided: [], title: 'Changes to a' },
  ]);
});

test('costs and times add up to the session’s, with what belongs to no step', () => {
  const at = (second) => ({ time: new Date(second * 1000).toISOString() });
  const events = [
    prompt('Mend the cart', at(0)),
    edit('a', at(10)),
    prompt('Write a guide', at(40)),
    edit('b', at(45)),
  ];
  const usage = [
    request({ step: '2', input: 300, costUsd: 3 }),
    request({ step: '4', input: 100, costUsd: 1 }),
    request({ input: 5, costUsd: 0.4 }),
  ];
  expect(tasksOf(sessionOf(events, { usage }))).toMatchObject([
    { costUsd: 3.3, activeMs: 10_000 },
    { costUsd: 1.1, activeMs: 35_000 },
  ]);
});
