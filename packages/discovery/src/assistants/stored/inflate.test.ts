import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { PART_CLOSE, PART_OPEN } from '@vibe-replay/replay-file';
import { afterAll, expect, test } from 'vitest';
import { removeScratch, scratch } from '../../testing.ts';
import { open } from '../testing.ts';

afterAll(removeScratch);

/** Opens a replay whose parts each hold this many bytes of `filling`, and state these sizes. */
function openStating(sizes, length, filling = ' ') {
  const gzip = gzipSync(Buffer.alloc(length, filling));
  const parts = sizes.map((size, index) => {
    gzip.writeUInt32LE(size, gzip.length - 4);
    return `${PART_OPEN}${index || 'manifest'}">${gzip.toString('base64')}${PART_CLOSE}`;
  });
  return open(join(scratch({ page: `<!doctype html><meta name="vibe-replay" content="1">${parts.join('')}` }), 'page'));
}

test.each([
  ['one part', [500_000_001]],
  ['its parts together', [400_000_000, 400_000_000, 400_000_000]],
])('a replay is refused by the stated size of %s, before any is inflated', async (_, sizes) => {
  await expect(openStating(sizes, 1)).rejects.toThrow(/past the limit of 500 MB a part and 1 GB in all/);
});

test.each([0, 1000, 21_000_000])('a part that states %i bytes and holds more is damaged', async (size) => {
  await expect(openStating([size], 25_000_000)).rejects.toThrow(
    /is damaged: a part inflates past the size that it states/,
  );
});

test('a part of very many tiny values is refused, but the same characters inside strings do not count', async () => {
  await expect(openStating([40e6], 40e6, '{},')).rejects.toThrow('limit of 25 million values');
  await expect(openStating([40e6], 40e6, `"\\"${'{},'.repeat(99)}"`)).rejects.toThrow(/is damaged: .*JSON/);
});

test('what repeats stand for counts against both limits', async () => {
  const openRepeating = (filling, count) => {
    const part = `${filling.repeat(1e6 / filling.length)}\n${'\t0,0,1000000\t'.repeat(count)}`;
    return openStating([part.length], part.length, part);
  };
  await expect(openRepeating(' ', 600)).rejects.toThrow(/past the limit of 500 MB a part/);
  await expect(openRepeating('[],0', 60)).rejects.toThrow('limit of 25 million values');
});
