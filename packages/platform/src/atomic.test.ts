import { readdirSync, readFileSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { removeScratch, scratch } from '@vibe-replay/discovery/testing';
import { afterEach, expect, test, vi } from 'vitest';
import { writeAtomically } from './atomic.ts';

vi.mock('node:fs', async (original) => {
  const fs = await original<typeof import('node:fs')>();
  return { ...fs, renameSync: vi.fn(fs.renameSync) };
});

afterEach(() => {
  vi.restoreAllMocks();
  vi.mocked(renameSync).mockReset();
  removeScratch();
});

/** A file that cannot be replaced the first so many times. */
function heldFile(platform, code, times) {
  const path = join(scratch({ file: 'old' }), 'file');
  vi.spyOn(process, 'platform', 'get').mockReturnValue(platform);
  vi.spyOn(Atomics, 'wait').mockReturnValue('timed-out');
  for (let time = 0; time < times; time++)
    vi.mocked(renameSync).mockImplementationOnce(() => {
      throw Object.assign(new Error(code), { code, syscall: 'rename' });
    });
  return path;
}

test.each(['EPERM', 'EBUSY', 'EACCES'])('on Windows, a rename outlasts %s', (code) => {
  const path = heldFile('win32', code, 3);
  writeAtomically(path, ['new']);
  expect(readFileSync(path, 'utf8')).toBe('new');
});

test.each([
  ['win32', 'EPERM', 50],
  ['win32', 'ENOSPC', 1],
  ['linux', 'EPERM', 1],
])('on %s, %s (%i times) is an error that leaves the file as it was', (platform, code, times) => {
  const path = heldFile(platform, code, times);
  expect(() => writeAtomically(path, ['new'])).toThrow(/Cannot write/);
  expect(readFileSync(path, 'utf8')).toBe('old');
  expect(readdirSync(dirname(path))).toEqual(['file']);
});
