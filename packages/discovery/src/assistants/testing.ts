import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { flatten } from '@vibe-replay/model';
import { sessionSchema } from '@vibe-replay/model/schema';
import fc from 'fast-check';
import { expect } from 'vitest';
import { NO_PROGRESS } from '../kit/source.ts';
import { Cache } from '../listing/cache.ts';
import { openFile } from '../listing/open.ts';
import { hostAt, scratch } from '../testing.ts';

export const contextAt = (home, more = {}) => ({
  host: hostAt(home, more),
  cache: new Cache(join(scratch(), 'cache.json')),
  progress: NO_PROGRESS,
  idPrefix: '',
});

export const outline = (events) =>
  events.map((each) => (each.events?.length ? outline(each.events) : (each.text ?? each.name ?? each.type)));

/** Checks what holds for every session. */
export function checked(session) {
  expect(sessionSchema.safeParse(session).error).toBeUndefined();
  const ids = flatten(session.events).map(({ id }) => id);
  expect(new Set(ids).size).toBe(ids.length);
  return session;
}

export const load = async (listing) => checked(await listing.load(NO_PROGRESS));

/** The first session in a file, by whichever reader claims it. */
export const open = async (path) => load((await openFile(path, hostAt(scratch())))[0]);

export const callsOf = ({ events }) => events.filter(({ type }) => type === 'tool');

export const jsonLinesIn = (path) =>
  readFileSync(path, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

/** The session that a listing's parts give when they are copied elsewhere. */
export async function fromParts(source, listing) {
  const parts = await listing.parts();
  const copy = scratch(Object.fromEntries(parts.map(({ path, excerpt }) => [path, excerpt ?? readFileSync(path)])));
  const listings = await source.open(join(copy, listing.path), contextAt(copy));
  expect(listings).toHaveLength(1);
  return load(listings[0]);
}

const slotsIn = (value) =>
  Object.entries(value instanceof Object ? value : {}).flatMap(([key, child]) => [[value, key], ...slotsIn(child)]);

/** Runs a check on copies of these records in which some fields, at any depth, hold arbitrary JSON. */
export function withAnyFields(records, check) {
  const change = fc.tuple(fc.nat(), fc.jsonValue({ maxDepth: 1 }));
  return fc.assert(
    fc.asyncProperty(fc.array(change, { minLength: 10, maxLength: 60 }), async (changes) => {
      const copy = structuredClone(records);
      const slots = copy.flatMap(slotsIn);
      for (const [pick, value] of changes) {
        const [parent, key] = slots[pick % slots.length];
        parent[key] = structuredClone(value);
      }
      await check(copy);
    }),
    { seed: 5, numRuns: 100 },
  );
}
