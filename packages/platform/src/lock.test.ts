import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { removeScratch, scratch } from '@vibe-replay/discovery/testing';
import { afterAll, expect, test } from 'vitest';
import { withLock } from './lock.ts';

afterAll(removeScratch);

test('a killed run that had this process id does not hold the lock', async () => {
  const claim = `${process.pid}-killed`;
  const folder = scratch({ [claim]: '' });
  const earlier = Date.now() / 1000 - process.uptime() - 1;
  utimesSync(join(folder, claim), earlier, earlier);
  expect(await withLock(folder, () => 'ran')).toBe('ran');
});

test('two holders in one process take turns', async () => {
  const folder = scratch();
  const order = [];
  const work = async () => {
    order.push('in');
    await setTimeout(50);
    order.push('out');
  };
  await Promise.all([withLock(folder, work), withLock(folder, work)]);
  expect(order).toEqual(['in', 'out', 'in', 'out']);
});
