import type { SessionEvent } from '../session/types.ts';
import { commitOf, isPush } from '../story/commits.ts';

export const delivers = (event: SessionEvent): boolean => !!commitOf(event) || isPush(event);

export const pullRequestTitle = (event: SessionEvent): string | null => (event ? null : null);
