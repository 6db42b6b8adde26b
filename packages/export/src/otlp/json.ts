import { jsonText } from '@vibe-replay/model';
import { sha256 } from '@vibe-replay/platform';

const SCHEMA_URL = 'https://opentelemetry.io/schemas/1.40.0';

/** The Collector's file receivers cut a line at 1 MiB, unless `max_log_size` says otherwise. */
const MAX_LINE_BYTES = 1_000_000;

const SPAN_KINDS = { internal: 1, client: 3 };
const STATUS_ERROR = 2;

/** A plain number is an integer, so that a column's type never depends on its value. What is absent is not written. */
type Value = string | number | boolean | { double: number } | null | undefined;
export type Attributes = Record<string, Value>;

export interface SpanEvent {
  name: string;
  time: number;
  attributes: Attributes;
}

/** Times are milliseconds since 1970. */
export interface Span {
  traceId: string;
  spanId: string;
  parentSpanId?: string;
  name: string;
  kind: keyof typeof SPAN_KINDS;
  start: number;
  end: number;
  /** An `error.type` among them makes the span's status an error. */
  attributes: Attributes;
  events?: SpanEvent[];
  droppedEventsCount?: number;
}

/** What every line says about its spans. */
export interface Envelope {
  resource: Attributes;
  version: string;
  scope: Attributes;
}

export const hexId = (bytes: number, ...parts: unknown[]): string => sha256(JSON.stringify(parts)).slice(0, 2 * bytes);

const nanoseconds = (ms: number): string => String(BigInt(Math.round(ms)) * 1_000_000n);

function anyValue(value: NonNullable<Value>): object {
  // Protobuf strings are UTF-8, which has no half of a surrogate pair.
  if (typeof value === 'string') return { stringValue: value.toWellFormed() };
  if (typeof value === 'boolean') return { boolValue: value };
  if (typeof value === 'object') return { doubleValue: value.double };
  return { intValue: String(Math.min(Math.round(value), Number.MAX_SAFE_INTEGER)) };
}

const keyValues = (attributes: Attributes): object[] =>
  Object.entries(attributes).flatMap(([key, value]) =>
    value == null || value === '' ? [] : [{ key, value: anyValue(value) }],
  );

const spanText = ({ name, kind, start, end, attributes, events, ...rest }: Span): string =>
  jsonText({
    ...rest,
    name: name.toWellFormed(),
    kind: SPAN_KINDS[kind],
    startTimeUnixNano: nanoseconds(start),
    endTimeUnixNano: nanoseconds(end),
    attributes: keyValues(attributes),
    events: events?.map((event) => ({
      timeUnixNano: nanoseconds(event.time),
      name: event.name,
      attributes: keyValues(event.attributes),
    })),
    status: attributes['error.type'] ? { code: STATUS_ERROR } : undefined,
  });

/** Each line is one whole `ExportTraceServiceRequest`, with as many spans as fit. */
export function* otlpLines(spans: Iterable<Span>, envelope: Envelope): Generator<string> {
  const resource = jsonText({ attributes: keyValues(envelope.resource) });
  const scope = jsonText({ name: 'vibe-replay', version: envelope.version, attributes: keyValues(envelope.scope) });
  const line = (texts: string[]): string =>
    `{"resourceSpans":[{"resource":${resource},"scopeSpans":[{"scope":${scope},"schemaUrl":"${SCHEMA_URL}","spans":[${texts.join(',')}]}]}]}\n`;
  const room = MAX_LINE_BYTES - Buffer.byteLength(line([]));
  let [batch, bytes]: [string[], number] = [[], 0];
  for (const span of spans) {
    const text = spanText(span);
    const size = Buffer.byteLength(text) + 1;
    if (batch.length && bytes + size > room) {
      yield line(batch);
      [batch, bytes] = [[], 0];
    }
    batch.push(text);
    bytes += size;
  }
  if (batch.length) yield line(batch);
}
