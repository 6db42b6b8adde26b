import { expect, test } from 'vitest';
import { rowsOf } from './rows.ts';

const keys = (steps, marks, open = []) =>
  rowsOf({ steps: steps.split(' '), marks, pauses: [], folds: { 2: {}, 2.2: {} } }, (key) => open.includes(key)).map(
    ({ key }) => key,
  );

test('consecutive reads and searches share a row, but a failure never hides in one', () => {
  expect(keys('3 4 5 6 7 8', 'rsfrar')).toEqual(['group 3', '5', '6', '7', '8']);
  expect(keys('3 4 5', 'rsf', ['group 3'])).toEqual(['group 3', '3', '4', '5']);
});

test('nested steps appear when every fold above them is open, and each level is closed off', () => {
  const steps = '1 2 2.1 2.2 2.2.1 3';
  expect(keys(steps, 'pcacaa', ['2.2'])).toEqual(['1', '2', '3']);
  expect(keys(steps, 'pcacaa', ['2'])).toEqual(['1', '2', '2.1', '2.2', 'end 2', '3']);
  expect(keys(steps, 'pcacaa', ['2', '2.2'])).toEqual(['1', '2', '2.1', '2.2', '2.2.1', 'end 2.2', 'end 2', '3']);
});
