import { assistant, removeScratch, tool, user } from '@vibe-replay/discovery/testing';
import { afterAll, describe, expect, test } from 'vitest';
import { homeWith, uuid } from '../../testing.ts';
import { IndexedSteps } from '../indexed-steps.ts';
import { search } from '../search.ts';
import { COMMON, EVERYDAY } from './look-up.ts';

afterAll(removeScratch);

const many = (length, make) => Array.from({ length }, (_, step) => make(step));
const ran = (command, output) => tool('Bash', { command }, output);

/** Each hit as the session's number and its step. */
const placesOf = (hits) => hits.map(({ listing, step }) => `${Number.parseInt(listing.id, 10)}:${step}`);

describe('a common word', () => {
  const home = homeWith([
    many(COMMON + 1, (step) => user(step < 150 ? `Run tests ${step}` : `Run test ${step}`)),
    [user('The testbed lost its deployment')],
    [user('Tests lost a deployment')],
    [user('We tested nothing')],
    [user('Tes')],
  ]);

  test('finds its frequent forms but no rare longer word, while the others do', async () => {
    const hits = await search(await home.open(), 'test deploy');
    expect(hits.map(({ missing }) => missing)).toEqual([[], ['test']]);
  });

  test('is found by its start, which is still found as a word', async () => {
    const places = placesOf(await search(await home.open(), 'tes'));
    expect([places[0], places.length]).toEqual(['5:1', 20]);
  });

  test('is found in a rare form when that is typed', async () => {
    expect(placesOf(await search(await home.open(), 'tested'))[0]).toBe('4:1');
  });

  test('finds every form in sessions where it is not common, or if all hits are wanted', async () => {
    const library = await home.open();
    const listings = library.listings.filter(({ id }) => id !== uuid(1));
    expect(await search(library, 'test', { listings })).toHaveLength(3);
    expect(placesOf(await search(library, 'test', { limit: 10_000 }))).toEqual(expect.arrayContaining(['2:1', '4:1']));
  });

  test('still offers exact matching every session that has it', async () => {
    const library = await home.open();
    const ranked = await IndexedSteps.use(
      (listings) => library.index(listings),
      library.listings,
      async (steps) => steps.ranked('test', undefined, 2),
    );
    expect(ranked.size).toBe(4);
  });
});

describe('an everyday word', () => {
  // `file` and `error` are often asked about together, `build` apart from them, and `const` never.
  const home = homeWith([
    [
      ...many(300, (step) => user(`Mend error ${step} in that file`)),
      ...many(300, (step) => user(`Start build ${step}`)),
      ...many(EVERYDAY.texts, (step) => ran(`make ${step}`, 'const error, build, file')),
    ],
    [user('Is the file error gone?'), assistant('It is gone.')],
    [user('Start it'), ran('./start', 'error: quokka file is locked'), user('Again'), ran('./stop', 'quokka sleeps')],
    [user('Look'), ran('./open', 'fatal: an error in the build'), ran('./ship', 'build error')],
    [user('Which build gave that error?')],
  ]);
  const found = async (query, options?) => placesOf(await search(await home.open(), query, options));

  test('is found in what was asked, and in the work too when that is not enough', async () => {
    expect(await found('error')).not.toContain('4:2');
    expect(await found('error', { limit: 100 })).toContain('4:2');
    expect(await found('const')).toHaveLength(20);
  });

  test('is never said to be missing from work that has it', async () => {
    const hits = await search(await home.open(), 'quokka error');
    expect(placesOf(hits)).toContain('3:2');
    expect(hits.flatMap(({ missing }) => missing)).toEqual([]);
  });

  test('must be in every hit if it is quoted', async () => {
    expect(await found('quokka "error"')).toEqual(expect.arrayContaining(['3:2']));
    expect(await found('quokka "error"')).not.toContain('3:4');
  });

  test('ranks higher beside the next, as in the query', async () => {
    expect((await found('file error'))[0]).toBe('2:1');
  });

  test('is found with another that it seldom meets', async () => {
    expect((await found('error build'))[0]).toBe('5:1');
  });

  test.each([
    ['quokka file', '3:2'],
    ['an error in the build', '4:2'],
    ['build error', '4:3'],
  ])('is found in the output that "%s" was pasted from', async (query, place) => {
    expect((await found(query)).slice(0, 2)).toContain(place);
  });

  test('does not make a hit of a subject that is nowhere', async () => {
    expect(await found('why did the wombat file give an error')).toEqual([]);
  });
});
