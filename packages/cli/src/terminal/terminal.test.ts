import { afterEach, expect, test, vi } from 'vitest';
import { progress } from './terminal.ts';

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
});

test('a log gets one line for each slow stage, however long it takes or often it starts', () => {
  let now = 0;
  vi.stubEnv('TERM', 'dumb');
  vi.spyOn(performance, 'now').mockImplementation(() => now);
  const write = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  progress.start('Finding', 1);
  progress.advance(1);
  for (const label of ['Reading', 'Reading', 'Writing']) {
    progress.start(label, 20);
    for (let done = 0; done < 20; done++) {
      now += 3000;
      progress.advance(1);
    }
  }
  expect(write.mock.calls.flat()).toEqual(['Reading…\n', 'Writing…\n']);
});
