import { join } from 'node:path';
import { NO_PROGRESS, sessionKey } from '@vibe-replay/discovery';
import { assistant, hostAt, removeScratch, scratch, user } from '@vibe-replay/discovery/testing';
import { afterAll, expect, test } from 'vitest';
import { search } from '../search/search.ts';
import { homeWith, uuid } from '../testing.ts';
import { readAll } from './pool.ts';

afterAll(removeScratch);

test('a session that throws after it is loaded costs only itself, with a warning', async () => {
  const home = homeWith([1, 2, 3].map(() => [user('otter'), assistant('Yes')]));
  const library = await home.open();
  const bad = library.listings.find(({ id }) => id === uuid(2));
  const { load } = bad;
  bad.load = async (progress) => ({ ...(await load(progress)), events: [null] });
  expect((await search(library, 'otter')).map(({ listing }) => listing.id).sort()).toEqual([uuid(1), uuid(3)]);
  expect((await library.facts('ledger', library.listings)).size).toBe(2);
  expect(home.notices).toEqual([expect.stringContaining(`${uuid(2)} is left out`)]);
});

test('a worker that dies costs only its session, and what it had not yet written is read again', async () => {
  const folder = scratch({
    'worker.cjs': `
      const { parentPort: port } = require('node:worker_threads');
      const sessions = {};
      port.on('message', (key) => {
        if (key?.includes('bad')) throw new Error('out of memory');
        if (key) sessions[key] = {};
        port.postMessage(key ? { key, stamp: 0, facts: {} } : { additions: { sessions } });
        if (!key) port.close();
      });
      port.postMessage('ready');`,
  });
  const ids = Array.from({ length: 30 }, (_, n) => (n % 10 === 5 ? `bad${n}` : `good${n}`));
  const listings = ids.map((id) => ({ id, source: 'cursor', path: 'state.vscdb' }));
  const [indexed, failed] = [[], []];
  await readAll(listings, {
    host: hostAt(folder),
    progress: NO_PROGRESS,
    workerScript: join(folder, 'worker.cjs'),
    depth: 'text',
    onReport({ key, failure, additions }) {
      if (failure) failed.push(key);
      indexed.push(...Object.keys(additions?.sessions ?? {}));
    },
  });
  const keys = listings.map(sessionKey).sort();
  expect(failed.sort()).toEqual(keys.filter((key) => key.includes('bad')));
  expect(indexed.sort()).toEqual(keys.filter((key) => key.includes('good')));
});
