import { type Fields, fields, isFields, records, string, type UsageDraft, whole } from '@vibe-replay/model';

function request(id: string, model: string | null, time: string | null, usage: Fields): UsageDraft {
  const tiers = fields(usage.cache_creation);
  const cacheWrite1h = whole(tiers.ephemeral_1h_input_tokens) ?? 0;
  const split = cacheWrite1h + (whole(tiers.ephemeral_5m_input_tokens) ?? 0);
  return {
    id,
    model,
    time,
    input: whole(usage.input_tokens) ?? 0,
    output: whole(usage.output_tokens) ?? 0,
    cacheRead: whole(usage.cache_read_input_tokens) ?? 0,
    cacheWrite: Math.max(whole(usage.cache_creation_input_tokens) ?? split, cacheWrite1h),
    cacheWrite1h,
    webSearches: whole(fields(usage.server_tool_use).web_search_requests) ?? 0,
    fast: usage.speed === 'fast',
  };
}

/** The requests behind one message: its own, and any to an advisor, which its totals leave out. */
export function requestsOf(id: string, time: string | null, { model, usage }: Fields): UsageDraft[] {
  if (!isFields(usage) || model === '<synthetic>') return [];
  const advisors = records(usage.iterations)
    .filter((item) => item.type === 'advisor_message')
    .map((item, index) => request(`${id}:advisor${index + 1}`, string(item.model), time, item));
  return [request(id, string(model), time, usage), ...advisors].filter(
    ({ input, output, cacheRead, cacheWrite }) => input + output + cacheRead + cacheWrite > 0,
  );
}
