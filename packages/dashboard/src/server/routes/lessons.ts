import { lessonsMarkdown } from '@vibe-replay/core/lessons';
import { sessionKey } from '@vibe-replay/discovery';
import { type Lesson, lessonsOf } from '@vibe-replay/history';
import { Hono } from 'hono';
import type { ShownLesson } from '../../api.ts';
import type { History } from '../history.ts';
import { filtersOf, type Query } from './filters.ts';

const shown = ({ examples, ...lesson }: Lesson): ShownLesson => ({
  ...lesson,
  examples: examples.map(({ listing, ...example }) => ({
    session: sessionKey(listing),
    title: listing.title,
    ...example,
  })),
});

export function lessonRoutes(history: History): Hono {
  const find = async (query: Query): Promise<Lesson[]> => {
    const filters = filtersOf(query, history.host);
    return lessonsOf(await history.whenIndexed(), filters);
  };
  return new Hono()
    .get('/lessons', async (c) => c.json((await find(c.req.query())).map(shown)))
    .get('/lessons/markdown', async (c) => c.json(await lessonsMarkdown(await find(c.req.query()), history.host)));
}
