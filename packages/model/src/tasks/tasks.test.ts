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
