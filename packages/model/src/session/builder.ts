import { changesOf, keepContents } from '../changes/changes.ts';
import { Contents } from '../changes/contents.ts';
import { plural } from '../text/format.ts';
import {
  FORMAT_VERSION,
  type Image,
  type Json,
  type JsonObject,
  type Notice,
  type Session,
  type SessionEvent,
  type SessionHeader,
  type ToolBase,
  type Usage,
} from './types.ts';
import { isFields } from './unknown.ts';

const MAX_INPUT_DEPTH = 100;
export const MAX_AGENT_DEPTH = 16;
const LONGEST_PATH = 4096;
const MAX_WARNINGS = 100;

/** The first base64 characters of each format that browsers show. The bytes decide, as labels are often wrong. */
const IMAGE_SIGNATURES: [string, Image['mediaType']][] = [
  ['iVBORw0KGg', 'image/png'],
  ['/9j/', 'image/jpeg'],
  ['R0lGOD', 'image/gif'],
  ['UklGR', 'image/webp'],
];

export type UsageDraft = Omit<Usage, 'step' | 'agent' | 'costUsd' | 'uncachedCostUsd'>;
export type HeaderDraft = Pick<SessionHeader, 'id' | 'source' | 'assistant' | 'title'> & Partial<SessionHeader>;

/** The fields that open every event. Steps are numbered when the session is finished. */
export const at = (id: string, time: string | null): { id: string; step: string; time: string | null } => ({
  id,
  step: '',
  time,
});

/** A compaction whose token counts were not recorded. */
export const compaction = (
  id: string,
  time: string | null,
  summary: string | null,
): SessionEvent & { type: 'compaction' } => ({
  type: 'compaction',
  ...at(id, time),
  summary,
  tokensBefore: null,
  tokensAfter: null,
});

export function notice(id: string, time: string | null, kind: Notice['kind'], text: string, detail = ''): Notice {
  return { type: 'notice', ...at(id, time), kind, text, detail: detail || null };
}

function isDeeperThan(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth === 0 || Object.values(value).some((child) => isDeeperThan(child, depth - 1));
}

/** What a reader fills, whichever assistant it reads. */
export class SessionBuilder {
  readonly contents = new Contents();
  readonly models = new Set<string>();
  /** Set this where requests are known to be missing. */
  usageIsPartial = false;
  private readonly images = new Map<string, Image>();
  private readonly usage = new Map<string, { draft: UsageDraft; event: SessionEvent | null }>();
  private readonly notes = new Set<string>();
  private readonly warnings: string[] = [];

  warn(damage: string): void {
    this.warnings.push(damage);
  }

  note(fact: string): void {
    this.notes.add(fact);
  }

  /** Stores an image once. Gives its id, or none if it is not an image that a browser shows. */
  addImage(base64: string): string[] {
    const data = base64.replace(/\s/g, '');
    const mediaType = IMAGE_SIGNATURES.find(([signature]) => data.startsWith(signature))?.[1];
    if (!mediaType || !/^[A-Za-z0-9+/]*=*$/.test(data)) {
      this.note('An image that is not PNG, JPEG, GIF or WebP was left out.');
      return [];
    }
    const image = this.images.get(data) ?? { id: `image${this.images.size + 1}`, mediaType, data };
    this.images.set(data, image);
    return [image.id];
  }

  /** A call with no result yet. `input` comes from parsed JSON. */
  startCall(id: string, time: string | null, name: string, input: unknown): ToolBase {
    let kept = isFields(input) ? (input as JsonObject) : input == null ? {} : { input: input as Json };
    if (isDeeperThan(kept, MAX_INPUT_DEPTH)) {
      this.warn(`The arguments of call ${id} nest more than ${MAX_INPUT_DEPTH} deep and were left out.`);
      kept = {};
    }
    return {
      type: 'tool',
      id,
      step: '',
      time,
      name,
      input: kept,
      output: null,
      outputNote: null,
      images: [],
      outcome: 'unknown',
      durationMs: null,
    };
  }

  /** Counts a request once, however often it is reported: the fullest report wins, at its first event. */
  addUsage(draft: UsageDraft, event: SessionEvent | null): void {
    if (draft.model) this.models.add(draft.model);
    const known = this.usage.get(draft.id);
    if (!known) this.usage.set(draft.id, { draft, event });
    else {
      if (draft.output >= known.draft.output) known.draft = draft;
      known.event ??= event;
    }
  }

  finish(header: HeaderDraft, events: SessionEvent[]): Session {
    const agentOf = new Map<SessionEvent, string>();
    const times: string[] = [];
    const number = (level: SessionEvent[], prefix: string, agent: string | null): void => {
      level.forEach((event, index) => {
        event.step = `${prefix}${index + 1}`;
        if (agent) agentOf.set(event, agent);
        if (event.time) times.push(event.time);
        if ('events' in event) number(event.events, `${event.step}.`, event.type === 'abandoned' ? agent : event.step);
      });
    };
    number(events, '', null);
    times.sort();
    keepContents(events, this.contents);
    const isDamaged = (header.project?.length ?? 0) > LONGEST_PATH;
    if (isDamaged) this.warn('The project’s folder is longer than any path, and was ignored.');
    const unlisted = this.warnings.length - MAX_WARNINGS;
    return {
      version: FORMAT_VERSION,
      remote: null,
      branch: null,
      startedAt: times[0] ?? null,
      updatedAt: times.at(-1) ?? null,
      forkOf: null,
      models: [...this.models],
      usageIsPartial: this.usageIsPartial,
      reportedCostUsd: null,
      masked: null,
      ...header,
      project: isDamaged ? null : (header.project ?? null),
      leftOut: [],
      comments: [],
      notes: [...this.notes],
      warnings: [
        ...this.warnings.slice(0, MAX_WARNINGS),
        ...(unlisted > 0 ? [`${plural(unlisted, 'more warning')} not listed.`] : []),
      ],
      events,
      changes: changesOf(events, this.contents, header.project ?? null),
      usage: [...this.usage.values()].map(({ draft, event }) =>
        // A spread that adds fields is many times slower.
        Object.assign(draft, {
          step: event?.step || null,
          agent: (event && agentOf.get(event)) ?? null,
          costUsd: null,
          uncachedCostUsd: null,
        }),
      ),
      images: [...this.images.values()],
    };
  }
}
