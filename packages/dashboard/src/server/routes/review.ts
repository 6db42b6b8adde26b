import { findReview, prepareReview, rangeOf } from '@vibe-replay/core/review';
import { REVIEW_FORMATS, type ReviewFormat } from '@vibe-replay/export/review';
import { Repository } from '@vibe-replay/history/links';
import { UserError } from '@vibe-replay/model';
import { Hono } from 'hono';
import { Refusal } from '../errors.ts';
import type { History } from '../history.ts';
import type { DashboardOptions } from '../options.ts';
import { download } from './download.ts';
import { oneOf } from './filters.ts';

const FORMAT_NAMES = Object.keys(REVIEW_FORMATS) as ReviewFormat[];

/** A request names a project only as one that the dashboard lists, never as any path. */
export const reviewRoutes = (history: History, { assets, host }: DashboardOptions): Hono =>
  new Hono().get('/review', async (c) => {
    const format = REVIEW_FORMATS[oneOf(c.req.query(), 'format', FORMAT_NAMES) ?? 'html'];
    const library = await history.whenIndexed();
    const project = (await library.projects()).all.find(({ name }) => name === c.req.query('project'));
    if (!project) throw new Refusal(404, 'There is no such project.');
    const repository = Repository.find(host, project.name);
    if (!repository) throw new Refusal(404, `${project.name} is not a git repository on this machine.`);
    const find = async () => findReview(rangeOf(repository, c.req.query('range')?.trim() || undefined), library);
    const found = await find().catch((error: unknown) => {
      throw error instanceof UserError && error.code ? new Refusal(400, error.message, 'range') : error;
    });
    const pieces = format.write(await prepareReview(found, host, { audience: 'others' }), { assets });
    return download(c, format.fileName, pieces);
  });
