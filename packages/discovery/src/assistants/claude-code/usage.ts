import {
  type Fields,
  fields,
  isFields,
  records,
  type SessionBuilder,
  type SessionEvent,
  string,
  type UsageDraft,
  whole,
} from '@vibe-replay/model';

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

/** Requests that the server made on the way to a message, which the message's own totals leave out. */
const EXTRA_REQUESTS = new Map([
  ['advisor_message', 'advisor'],
  ['compaction', 'compaction'],
]);

/** The requests that a line reports. Each `id` is only what will follow the name of its message. */
export function requestsOf(record: Fields, time: string | null): UsageDraft[] {
  const { model, usage } = fields(record.message);
  if (!isFields(usage) || model === '<synthetic>') return [];
  const drafts = [request('', string(model), time, usage)];
  const iterations = records(usage.iterations);
  for (const [type, name] of iterations.length ? EXTRA_REQUESTS : []) {
    for (const [index, item] of iterations.filter((each) => each.type === type).entries())
      drafts.push(request(`:${name}${index + 1}`, string(item.model) ?? string(model), time, item));
  }
  const branch = string(record.gitBranch);
  if (branch) for (const draft of drafts) draft.branch = branch;
  return drafts.filter(({ input, output, cacheRead, cacheWrite }) => input + output + cacheRead + cacheWrite > 0);
}

/** One reply of the API, which is written as a line for each block. */
export interface Message {
  id: string;
  firstLine: string;
  requestId: string | null;
  /** The size of the input, on the latest line. */
  context: number;
  /** What each of its lines reported, with that line's first event. */
  reports: { draft: UsageDraft; event: SessionEvent | null }[];
}

function contextOf(usage: Fields): number {
  const { input, cacheRead, cacheWrite } = request('', null, null, usage);
  return input + cacheRead + cacheWrite;
}

/** Groups a session's lines into messages. Their id is not enough: some gateways give every message the same one. */
export class Messages {
  private readonly byId = new Map<string, Message[]>();
  /** The message of the line before, unless a user line came between. */
  private open: Message | null = null;
  /** The messages since the last typed prompt. */
  private readonly inTurn = new Set<Message>();

  /** Results can lie between the lines of one message. A typed prompt cannot. */
  addUserLine(isPrompt: boolean): void {
    this.open = null;
    if (isPrompt) this.inTurn.clear();
  }

  /** The message that an assistant line belongs to. */
  of(record: Fields, line: string): Message {
    const { id: recordedId, usage } = fields(record.message);
    const requestId = string(record.requestId);
    const id = string(recordedId) ?? requestId ?? line;
    const context = contextOf(fields(usage));
    const namesakes = this.byId.get(id) ?? [];
    this.byId.set(id, namesakes);
    let message = namesakes.at(-1);
    if (!message || !this.continues(message, requestId, context)) {
      message = { id, firstLine: line, requestId, context, reports: [] };
      namesakes.push(message);
    }
    message.context = context;
    this.open = message;
    this.inTurn.add(message);
    return message;
  }

  private continues(message: Message, requestId: string | null, context: number): boolean {
    if (requestId && message.requestId) return requestId === message.requestId;
    return message === this.open || (context === message.context && this.inTurn.has(message));
  }

  /** Where messages share an id, each is named by its first line too, which a fork keeps. */
  addUsageTo(builder: SessionBuilder): void {
    for (const namesakes of this.byId.values()) {
      for (const { id, firstLine, reports } of namesakes) {
        const name = namesakes.length > 1 ? `${id}:${firstLine}` : id;
        for (const { draft, event } of reports) {
          draft.id = name + draft.id;
          builder.addUsage(draft, event);
        }
      }
    }
  }
}
