import { type UsageReport, usageReport } from '@vibe-replay/history';
import { Hono } from 'hono';
import { PERIODS, type Period, type Usage } from '../api.ts';
import { filtersOf, oneOf } from './filters.ts';
import type { History } from './history.ts';

/** The shortest period whose bars are still wide enough to read. */
function fittingPeriod({ groups }: UsageReport): Period {
  const times = groups.flatMap(({ key }) => (key ? Date.parse(key) : []));
  const days = ((times.at(-1) ?? 0) - (times[0] ?? 0)) / 86_400_000;
  return days <= 92 ? 'day' : days <= 366 ? 'week' : 'month';
}

export const usageRoutes = (history: History): Hono =>
  new Hono().get('/usage', async (c) => {
    const filters = filtersOf(c.req.query(), history.host);
    const wanted = oneOf(c.req.query(), 'period', PERIODS);
    const library = await history.whenIndexed();
    const days = await usageReport(library, 'day', filters);
    const by = wanted ?? fittingPeriod(days);
    return c.json({
      days,
      periods: { ...(by === 'day' ? days : await usageReport(library, by, filters)), by },
      projects: await usageReport(library, 'project', filters),
      models: await usageReport(library, 'model', filters),
    } satisfies Usage);
  });
