import { overviewOf, type SessionEvent } from '@vibe-replay/model';
import { note, prompt, reply, sessionOf, shell } from '@vibe-replay/model/testing';
import { expect, test } from 'vitest';
import { type Quality, qualityOf } from './quality.ts';

function quality(...events: SessionEvent[]): Quality {
  const session = sessionOf([prompt('Add a cart'), ...events]);
  return qualityOf(session.events, overviewOf(session));
}

const delivery = (): SessionEvent[] => [
  shell('zsh -lc "mise exec -- bin/rails test"', '3 runs, 5 assertions, 0 failures, 0 errors, 0 skips'),
  shell('git commit -m Cart && git push && gh pr create --title Cart', '[cart 1a2b3c4] Cart'),
  reply('Opened'),
];

test('a tested pull request scores high', () => {
  expect(quality(...delivery()).score).toBe(90);
});

test('what answers a hook does not change the score', () => {
  const hook = { ...note('automated'), unprompted: true } as SessionEvent;
  expect(quality(...delivery(), hook, shell('ls'), note('interrupt')).score).toBe(90);
});

test('a failing check outweighs tests that passed', () => {
  const { reasons } = quality(...delivery(), shell('ruff check', 'Found 2 errors.', 'failed'));
  expect(reasons.map(({ reason }) => reason)).toContain('a check failed when it was last run');
  expect(reasons.map(({ reason }) => reason)).not.toContain('the last tests passed');
});
