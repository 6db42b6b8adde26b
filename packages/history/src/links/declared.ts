import { sessionsByCheckpoint } from '@vibe-replay/catalogue/checkpoints';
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

/** All of a repository's checkpoints are surveyed at once, when the first trailer is met. */
const checkpointsOf = new WeakMap<Repository, Map<string, string[]>>();

/** A trailer names a checkpoint, by 12 hex digits or a ULID. Its metadata names the sessions. */
function byEntire({ body }: Commit, repository: Repository): string[] {
  const trailers = [...body.matchAll(/^Entire-Checkpoint: *([0-9a-f]{12}|[0-9A-Z]{26})\b/gm)];
  if (!trailers.length) return [];
  const sessions = checkpointsOf.get(repository) ?? sessionsByCheckpoint(repository.host, repository.commonDir);
  checkpointsOf.set(repository, sessions);
  return trailers.flatMap(([, checkpoint = '']) => sessions.get(checkpoint) ?? []);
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
