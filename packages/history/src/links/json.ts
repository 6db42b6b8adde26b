import type { AiShare } from '@vibe-replay/discovery';
import type { Link } from './linker.ts';

/** A link as scripts and agents get it. */
export function linkJson(
  { sessionId, step, commit, confidence, reason, evidence, listing, files, title, prompt, reasoning }: Link,
  shares?: Map<string, AiShare>,
) {
  return {
    sessionId,
    step,
    commit: commit?.hash ?? null,
    confidence,
    reason,
    evidence,
    subject: commit?.hash ? commit.subject : null,
    committedAt: commit?.hash ? new Date(commit.authorTime).toISOString() : null,
    source: listing?.source ?? null,
    title: title ?? null,
    files,
    prompt: prompt ?? null,
    reasoning: reasoning ?? null,
    cursorAiShare: shares?.get(commit?.hash ?? '') ?? null,
  };
}
