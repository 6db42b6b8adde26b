import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Playback } from './playback.ts';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

function playbackOf(pauses) {
  const seen = { position: 0, playing: false };
  const track = { pauseMs: () => pauses[seen.position] ?? null, advance: () => seen.position++ };
  return { seen, playback: new Playback(track, ({ playing }) => Object.assign(seen, { playing })) };
}

test('waits each pause at the chosen speed, and stops at the end', () => {
  const { seen, playback } = playbackOf([1000, 2000]);
  playback.set({ playing: true });
  vi.advanceTimersByTime(1000);
  expect(seen).toEqual({ position: 1, playing: true });
  playback.shiftSpeed(1);
  vi.advanceTimersByTime(1000);
  expect(seen).toEqual({ position: 2, playing: false });
});

test('does not move while paused', () => {
  const { seen, playback } = playbackOf([1000, 1000]);
  playback.set({ playing: true });
  playback.set({ playing: false });
  vi.advanceTimersByTime(5000);
  expect(seen.position).toBe(0);
});
