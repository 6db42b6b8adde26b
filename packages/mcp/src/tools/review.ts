import { findReview, prepareReview, rangeOf } from '@vibe-replay/core/review';
import { includedSteps } from '@vibe-replay/export/review';
import type { Repository } from '@vibe-replay/history/links';
import { describeCheck, describeEditedSince, gistOf, grouped, questionOf } from '@vibe-replay/model';
import {
  describeTraced,
  type ReviewFile,
  type ReviewOverview,
  remarksOnFile,
  reviewOverviewOf,
} from '@vibe-replay/model/review';
import { pageOf } from '../reply.ts';
import { foldersCalled, locate, noRepository, ownFolders, repositoriesAt } from '../repositories.ts';
import { cursor, defineTool, repositoryPath, text } from '../tool.ts';

const ITEMS_PER_PAGE = 100;
const MOST_NAMED = 12;
/** A file with more takes several items, so that none has to be shortened. */
const ORIGINS_PER_ITEM = 15;

function taskItems({ tasks }: ReviewOverview): object[] {
  return tasks.map(({ title, sessionId, step, lastStep, shas, asked, followUps, decided, result }) => ({
    task: title,
    conversationId: sessionId,
    steps: `${step}-${lastStep}`,
    commits: shas.map((sha) => sha.slice(0, 7)),
    asked: asked && gistOf(asked),
    followUps: followUps.map((quote) => gistOf(quote)),
    decided: decided.map((decision) => `${questionOf(decision)} → ${decision.answer}`),
    result: result && gistOf(result),
  }));
}

function fileItems(file: ReviewFile): object[] {
  const { path, status, added, removed, lines } = file;
  const origins = [
    ...grouped(lines, ({ sessionId, step, evidence }) => `${sessionId} ${step} ${evidence}`).values(),
  ].map((ranges) => ({
    lines: ranges.map(({ from, to }) => (from === to ? from : `${from}-${to}`)).join(','),
    conversationId: ranges[0]?.sessionId,
    step: ranges[0]?.step,
    evidence: ranges[0]?.evidence,
  }));
  const about = { file: path, status, added, removed, remarks: remarksOnFile(file).join(', ') || undefined };
  return Array.from({ length: Math.ceil(origins.length / ORIGINS_PER_ITEM) || 1 }, (_, index) => ({
    ...about,
    origins: origins.slice(index * ORIGINS_PER_ITEM, (index + 1) * ORIGINS_PER_ITEM),
  }));
}

export const reviewTool = defineTool({
  name: 'review',
  title: 'Review a branch with its conversations',
  description:
    'Explain a branch, a range or a commit: its checks, what is worth a look, the tasks behind it, then for each file the conversation and step that wrote each added line. ' +
    'Use it to review a pull request or to describe one. The diff itself is left to git.',
  parameters: {
    range: text.optional().describe('A..B or a commit. By default the current branch since it left the default branch'),
    projectPath: repositoryPath,
    cursor,
  },
  async run({ range: given, projectPath, cursor: from }, call) {
    const thisBranch = async () => {
      const folders = projectPath ? await foldersCalled(call, projectPath) : ownFolders(call);
      const [repository] = repositoriesAt(call, folders, 1);
      if (!repository) throw noRepository();
      return rangeOf(repository);
    };
    const attempt = (repository: Repository) => rangeOf(repository, given);
    const range = await (given ? locate(call, { text: given, projectPath, attempt }) : thisBranch());
    await call.prepare();
    const found = await findReview(range, call.library);
    const { review, sessions } = await prepareReview(found, call.host, { audience: 'model' });
    const overview = reviewOverviewOf(review, sessions);
    const all = [...taskItems(overview), ...review.files.flatMap(fileItems)];
    const { items, cursors } = pageOf(all, from, ITEMS_PER_PAGE);
    const fields = {
      repository: range.repository.root,
      range: review.range,
      ...overview.changed,
      commitCount: review.commits.length,
      traced: describeTraced(overview.traced),
      cost: overview.cost,
      notes: review.notes,
      conversations: sessions.slice(0, MOST_NAMED).map((each) => ({
        conversationId: each.id,
        source: each.source,
        title: each.title,
        steps: includedSteps(each),
      })),
      checks: overview.latestChecks.slice(0, MOST_NAMED).map((run) => ({
        result: [describeCheck(run), describeEditedSince(run)].filter(Boolean).join('; '),
        command: run.command,
        conversationId: run.sessionId,
        step: run.step,
      })),
      worthALook: overview.attention
        .slice(0, MOST_NAMED)
        .map(({ kind, text, sessionId, step }) => ({ kind, text, conversationId: sessionId, step })),
      guidance:
        'Items are the tasks, then the files. Lines are numbered as at the head. read_steps shows what led up to a step.',
    };
    return { fields, verbatim: { base: review.base, head: review.head }, page: { name: 'items', items, cursors } };
  },
});
