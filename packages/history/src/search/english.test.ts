import { expect, test } from 'vitest';
import { inflectionsOf, rootOf } from './english.ts';

test.each([
  ['query', 'queries', 'queried'],
  ['cache', 'caches', 'caching', 'cached'],
  ['run', 'runs', 'running'],
  ['fix', 'fixes', 'fixed'],
  ['remove', 'removed', 'removing'],
  ['fail', 'failed', 'failing'],
  ['key', 'keys'],
  ['class', 'classes'],
])('each form of %s names the others', (...forms) => {
  for (const form of forms) expect([form, ...inflectionsOf(form)]).toEqual(expect.arrayContaining(forms));
});

test('a root starts its word, and is never very short', () => {
  expect(['migration', 'query', 'making', 'ещё'].map(rootOf)).toEqual(['migrat', 'quer', 'making', 'ещё']);
});
