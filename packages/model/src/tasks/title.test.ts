import { expect, test } from 'vitest';
import { prompt } from '../testing.ts';
import { hasDerivedTitle, shortTitle, titleOf } from './title.ts';

test.each([
  ['[Image #1] Fix **the** `total` in [cart.js](src/cart.js)', 'Fix the total in cart.js'],
  ['## Crash\n\nThe cart fails to load at night\n\nMore follows', 'Crash: The cart fails to load at night'],
  ['<request>\nMend the cart\n</request>', 'Mend the cart'],
  ['<dialog> never closes', '<dialog> never closes'],
  ['Lint **/*.ts and __init__.py, 2 * 3 * 4', 'Lint **/*.ts and __init__.py, 2 * 3 * 4'],
  ['Rotate [masked:secret] today', 'Rotate [masked:secret] today'],
  ['ok, sounds good. now mend the cart', 'now mend the cart'],
  ['No tests run on Windows', 'No tests run on Windows'],
  ['You are Worker 2. Stay in your files.\n\nTask: add the refund form to the till', 'add the refund form to the till'],
  ['You are a careful reviewer. Review the refund form', 'Review the refund form'],
  ['You are wrong. The total is gross', 'You are wrong. The total is gross'],
  ['Review /srv/work/trees/shop/cart.js', 'Review …/cart.js'],
])('%j is titled %j', (request, title) => {
  expect(shortTitle(request)).toBe(title);
});

test('a greeting or an assent names no session', () => {
  const events = ['hello', 'yes, go ahead', '继续', '修复购物车的总价'].map((text) => prompt(text));
  expect(titleOf({ title: '', events })).toBe('修复购物车的总价');
  expect(titleOf({ title: '', events: events.slice(0, 1) })).toBe('hello');
});

test('a recorded title stands, unless it only repeats the first prompt', () => {
  const events = [prompt('Mend `cart.js`')];
  expect(titleOf({ title: 'My *own* title', events })).toBe('My *own* title');
  expect(titleOf({ title: 'Mend `cart.js`', events })).toBe('Mend cart.js');
  expect(['Mend `cart.js`', 'Mend cart.js', 'Mine'].map((title) => hasDerivedTitle({ title, events }))).toEqual([
    true,
    true,
    false,
  ]);
});
