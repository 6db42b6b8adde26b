import { plural } from '@vibe-replay/model';
import { costText } from '../stats/caveats.ts';
import type { Lesson } from './lessons.ts';

export const WHAT_IS_A_LESSON =
  'A lesson is a failure of the set-up in three sessions of a project, or a correction that the user made in two.';

/** How often it happened, and what that wasted. */
export const extentOf = (lesson: Omit<Lesson, 'examples'>): string[] =>
  [
    plural(lesson.sessions, 'session'),
    lesson.calls && plural(lesson.calls, 'failed call'),
    lesson.costUsd !== null && costText(lesson),
  ].flatMap((part) => part || []);

/** Where and how often its fix worked. */
export const reachOf = ({ outsideSandbox, fixedSessions, sessions }: Omit<Lesson, 'examples'>): string =>
  `${outsideSandbox ? 'outside the sandbox, ' : ''}in ${fixedSessions} of ${sessions} sessions`;
