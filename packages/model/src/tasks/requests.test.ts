import { expect, test } from 'vitest';
import { agent, edit, note, prompt, reply, sessionOf } from '../testing.ts';
import { askedBefore, requestsOf } from './requests.ts';

const before = (step, ...events) => askedBefore(requestsOf(sessionOf(events).events, String), step);

test('a prompt typed mid-turn explains the steps after it, and none before', () => {
  const events = [
    prompt('Add a login page'),
    edit('a'),
    prompt('also a logout button', { midTurn: true }),
    agent([edit('b')]),
  ];
  expect(before('2', ...events).text).toBe('Add a login page');
  expect(before('4.1', ...events)).toMatchObject({ step: '3', text: 'also a logout button' });
});

test('a bare yes gives the request, and the proposal that it approved', () => {
  expect(
    before('4', prompt('Why is it slow?'), reply('Shall I cache the prices for a minute?'), prompt('yes'), edit('a')),
  ).toMatchObject({
    step: '1',
    decision: { answer: 'yes', question: 'Shall I cache the prices for a minute?' },
  });
});

test('nothing is quoted before the first prompt, after hidden prompts, or for a hook’s work', () => {
  const gap = { ...note('leftOut'), span: { lastStep: '2', turns: 1 } };
  const hook = { ...note('automated'), unprompted: true };
  expect(before('1', edit('a'), prompt('Mend the cart'))).toBeNull();
  expect(before('4', prompt('Mend the cart'), gap, prompt('yes'), edit('a'))).toBeNull();
  expect(before('4', prompt('Mend the cart'), reply('Done'), hook, edit('notes'))).toBeNull();
});

test.each([false, true])('a fragment that adds to a request is not quoted without it', (midTurn) => {
  expect(before('4', prompt('Mend the lint'), edit('a'), prompt('and docs', { midTurn }), edit('b')).step).toBe('1');
});
