import { mainStep, oneLine, type Session } from '@vibe-replay/model';
import type { Disclosed } from '@vibe-replay/privacy';
import { identifier } from './attributes.ts';
import { hexId, otlpLines, type Span } from './json.ts';
import { tracer } from './spans.ts';
import { tracedTurns } from './turns.ts';

const MAX_HOST = 100;

export interface TraceOptions {
  /** Of vibe-replay. */
  version: string;
  content: boolean;
  /**
   * Anything that tells this export from another. The Collector knows a file by its first 1,000 bytes, and would skip
   * the start of one that began like yesterday's.
   */
  identity: unknown;
}

export interface Origin {
  /** The machine that the session came from. */
  host?: string;
  /** Turns that end before this main-thread step are a copy of another session's. */
  firstStep?: number;
}

/** Writes sessions one after another. Of each it keeps only its spans' keys, so that no later one repeats them. */
export class TraceWriter {
  readonly counts = { traces: 0, spans: 0, undated: 0 };
  private readonly seen = new Set<string>();

  private readonly exportId: string;

  constructor(private readonly options: TraceOptions) {
    this.exportId = hexId(8, options);
  }

  /** The session must be masked. */
  lines(session: Disclosed, { host = '', firstStep = 0 }: Origin = {}): Iterable<string> {
    return otlpLines(this.newSpans(session, firstStep), {
      resource: { 'service.name': identifier(session.source) ?? 'assistant', 'host.name': oneLine(host, MAX_HOST) },
      version: this.options.version,
      scope: { 'vibe_replay.export.id': this.exportId },
    });
  }

  private *newSpans(session: Session, firstStep: number): Generator<Span> {
    const spansOf = tracer(session, this.options.content);
    for (const turn of tracedTurns(session)) {
      if (turn.every(({ event, requests }) => mainStep(event.step) < firstStep && !requests.length)) continue;
      for (const { key, span } of spansOf(turn)) {
        if (this.seen.size === this.seen.add(key).size) continue;
        this.counts.spans++;
        if (!span.parentSpanId) this.counts.traces++;
        if (!span.start) this.counts.undated++;
        yield span;
      }
    }
  }
}
