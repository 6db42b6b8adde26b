import { type UsageDraft, whole } from '@vibe-replay/model';
import { usageDraft } from '../../kit/events.ts';
import type { Request, Round } from './steps.ts';

/** Whether a request's recorded input includes its cached tokens. */
export type CacheRule = (request: Request, round: Round) => boolean;

/** Cline passes on the counts of these providers unchanged, and they follow OpenAI's convention. */
const OPENAI_COMPATIBLE = /^(?:openai|openai-compatible|litellm|lmstudio|xai|zai|qwen|fireworks|baseten|doubao)$/;

export const clineCacheRule: CacheRule = (_, { provider }) => OPENAI_COMPATIBLE.test(provider ?? '');

/** Until autumn 2025, Roo Code kept Anthropic's own count, which leaves the cache out. */
export const rooCacheRule: CacheRule = ({ counts, time }) =>
  counts.apiProtocol !== 'anthropic' || !time || time >= '2025-10-30';

export const costOf = (value: unknown): number => (whole(value) === null ? 0 : Number(value));

/** Null for a request that is still in flight, or has only a cost. */
export function usageOf(request: Request, round: Round, includesCache: CacheRule): UsageDraft | null {
  const count = (name: string): number => whole(request.counts[name]) ?? 0;
  const input = count('tokensIn');
  const rest = { output: count('tokensOut'), cacheRead: count('cacheReads'), cacheWrite: count('cacheWrites') };
  const cached = rest.cacheRead + rest.cacheWrite;
  if (input + rest.output + cached === 0) return null;
  const uncached = input >= cached && includesCache(request, round) ? input - cached : input;
  // A sum may span models, and is no one request whose size could pick a price.
  return usageDraft(request.id, request.isSum ? null : round.model, request.time, { input: uncached, ...rest });
}
