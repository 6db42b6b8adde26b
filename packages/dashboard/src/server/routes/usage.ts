import { readConfig } from '@vibe-replay/discovery';
import { type Grouping, type Library, type UsageReport, usageReport } from '@vibe-replay/history';
import { Hono } from 'hono';
import { PERIODS, type Period, type Usage } from '../../api.ts';
import type { History } from '../history.ts';
import { filtersOf, oneOf } from './filters.ts';

/** The shortest period whose bars are still wide enough to read. */
function fittingPeriod({ groups }: UsageReport): Period {
  const times = groups.flatMap(({ key }) => (key ? Date.parse(key) : []));
  const days = ((times.at(-1) ?? 0) - (times[0] ?? 0)) / 86_400_000;
  return days <= 92 ? 'day' : days <= 366 ? 'week' : 'month';
}

export function usageRoutes(history: History): Hono {
  /** The reports for the last filters and prices, so that another period costs one report and not all. */
  const kept = new WeakMap<Library, { basis: string; reports: Partial<Record<Grouping, UsageReport>> }>();
  return new Hono().get('/usage', async (c) => {
    const filters = filtersOf(c.req.query(), history.host);
    const wanted = oneOf(c.req.query(), 'period', PERIODS);
    const library = await history.whenIndexed();
    const basis = JSON.stringify([filters, (await readConfig(history.host)).prices]);
    const last = kept.get(library);
    const reports = last?.basis === basis ? last.reports : {};
    kept.set(library, { basis, reports });
    const report = async (by: Grouping): Promise<UsageReport> =>
      (reports[by] ??= await usageReport(library, by, filters));
    const days = await report('day');
    const by = wanted ?? fittingPeriod(days);
    return c.json({
      days,
      periods: { ...(await report(by)), by },
      projects: await report('project'),
      models: await report('model'),
      branches: await report('branch'),
      sources: await report('source'),
    } satisfies Usage);
  });
}
