import { fields, parseJson, records, string } from '@vibe-replay/model';
import type { Commit } from './commit-log.ts';
import type { ManualLink } from './manual.ts';
import type { Repository } from './repository.ts';

export interface Declared {
  sessionId: string;
  evidence: 'manual' | 'declared';
  confidence: number;
  reason: string;
  files?: string[];
}

function byGitAi({ note }: Commit): string[] {
  const { sessions, prompts } = fields(parseJson(note.split(/^---$/m).at(-1) ?? ''));
  return records([sessions, prompts].flatMap((each) => Object.values(fields(each)))).flatMap(
    ({ agent_id }) => string(fields(agent_id).id) ?? [],
  );
}

/** A trailer names a folder on Entire's own branch, whose metadata names the sessions. */
function byEntire({ body }: Commit, repository: Repository): string[] {
  const folders = [...body.matchAll(/^Entire-Checkpoint: *([0-9a-f]{2})([0-9a-f]{10})\b/gm)].map(
    ([, head, rest]) => `${head}/${rest}`,
  );
  const [branch] = folders.length
    ? repository.lines([
        'for-each-ref',
        '--format=%(refname)',
        'refs/heads/entire/checkpoints/v1',
        'refs/remotes/*/entire/checkpoints/v1',
      ])
    : [];
  const files = branch ? repository.lines(['ls-tree', '-r', '--name-only', branch, '--', ...folders]) : [];
  return files
    .filter((path) => path.endsWith('/metadata.json'))
    .flatMap((path) => string(fields(parseJson(repository.ask(['show', `${branch}:${path}`]))).session_id) ?? [])
    .map((id) => id.replace(/^\d{4}-\d\d-\d\d-/, ''));
}

/** A manual link follows its commit through a rebase. */
export const isLinkTo = (link: ManualLink, commit: Commit): boolean =>
  !!commit.hash?.startsWith(link.commit) || (link.authorTime === commit.authorTime && link.subject === commit.subject);

/** The links that a person or another tool has stated. */
export function declaredFor(commit: Commit, repository: Repository, manual: ManualLink[]): Declared[] {
  const declared =
    (reason: string) =>
    (sessionId: string): Declared => ({ sessionId, evidence: 'declared', confidence: 1, reason });
  return [
    ...manual
      .filter((link) => isLinkTo(link, commit))
      .map(
        ({ sessionId, confidence, files }): Declared => ({
          sessionId,
          ...(files.length > 0 && { files }),
          evidence: 'manual',
          confidence,
          reason: 'linked manually',
        }),
      ),
    ...byGitAi(commit).map(declared('named by the commit’s git-ai note')),
    ...byEntire(commit, repository).map(declared('named by the commit’s Entire checkpoint')),
  ];
}
