import { JsonTraceSerializer } from '@opentelemetry/otlp-transformer';
import protos from '@opentelemetry/otlp-transformer/build/src/generated/root.js';
import * as conventions from '@opentelemetry/semantic-conventions/incubating';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { devDependencies } from '../../../../package.json';
import { abandoned, agent, call, note, prompt, reply, request, sessionOf, shell } from '../../../model/src/testing.ts';
import { attributesOf, hostileText, sessionSaying, spansIn } from '../testing.ts';
import { TraceWriter } from './index.ts';

const writer = (content = false, identity = 1) => new TraceWriter({ version: '1.2.3', content, identity });
const textOf = (session, content = false, origin = {}) => [...writer(content).lines(session, origin)].join('');
const spansOf = (session, content = false) => spansIn(textOf(session, content));

const START = Date.UTC(2026, 0, 1);
const second = (n) => ({ time: new Date(START + n * 1000).toISOString() });
const secondsOf = (span) =>
  [span.startTimeUnixNano, span.endTimeUnixNano].map((n) => (Number(n.slice(0, -6)) - START) / 1000);

const worked = () =>
  sessionOf(
    [
      prompt('Fix it', second(0)),
      reply('Hm', { type: 'thinking', ...second(2) }),
      reply('Looking', second(3)),
      { ...shell('npm test', 'red', 'failed'), exitCode: 1, durationMs: 4000, ...second(4) },
      agent([reply('Found', second(12))], second(10)),
      prompt('Thanks', second(60)),
      { ...note('apiError', 'Overloaded'), ...second(61) },
    ],
    {
      project: '/srv/shop',
      branch: 'main',
      usage: [
        request({ step: '2', input: 5, cacheRead: 100, cacheWrite: 20, output: 7, costUsd: 0.25, ...second(2) }),
        request({ step: '5.1', model: 'gpt-5', ...second(12) }),
      ],
    },
  );

test('a turn is a trace of model calls, tools and sub-agents, each within its parent', () => {
  const spans = spansOf(worked());
  const parentOf = (span) => spans.findIndex(({ spanId }) => spanId === span.parentSpanId);
  expect(spans.map((span) => [span.name, parentOf(span), ...secondsOf(span), span.values['error.type']])).toEqual([
    ['invoke_agent Test', -1, 0, 12, undefined],
    ['chat claude-opus-4-5', 0, 0, 3, undefined],
    ['execute_tool shell', 0, 4, 8, 'failed'],
    ['execute_tool agent', 0, 10, 12, undefined],
    ['invoke_agent sub-agent', 3, 10, 12, undefined],
    ['chat gpt-5', 4, 10, 12, undefined],
    ['invoke_agent Test', -1, 60, 61, 'api_error'],
  ]);
  expect(new Set(spans.map(({ traceId }) => traceId)).size).toBe(2);
  expect(spans[1].values).toMatchObject({
    'gen_ai.provider.name': 'anthropic',
    'gen_ai.usage.input_tokens': 125,
    'gen_ai.usage.cache_read.input_tokens': 100,
    'vibe_replay.cost.usd': 0.25,
  });
  expect(spans[5].values).not.toHaveProperty(['vibe_replay.cost.usd']);
});

test("OpenTelemetry's serializer writes the same for the same spans", () => {
  const ours = JSON.parse(textOf(worked(), true, { host: 'laptop' }));
  const [{ resource, scopeSpans }] = ours.resourceSpans;
  const [{ scope, schemaUrl, spans }] = scopeSpans;
  const hrTime = (nanos) => [Number(nanos.slice(0, -9)), Number(nanos.slice(-9))];
  const shared = { resource: { attributes: attributesOf(resource) }, instrumentationScope: { ...scope, schemaUrl } };
  const recorded = spans.map((span) => ({
    ...shared,
    spanContext: () => span,
    parentSpanContext: { spanId: span.parentSpanId },
    name: span.name,
    // The API's numbers for client and internal, which are not the protocol's.
    kind: span.name.startsWith('chat') ? 2 : 0,
    status: { code: attributesOf(span)['error.type'] ? 2 : 0 },
    startTime: hrTime(span.startTimeUnixNano),
    endTime: hrTime(span.endTimeUnixNano),
    attributes: attributesOf(span),
    events: (span.events ?? []).map((event) => ({
      ...event,
      time: hrTime(event.timeUnixNano),
      attributes: attributesOf(event),
    })),
    links: [],
  }));
  const theirs = JSON.parse(Buffer.from(JsonTraceSerializer.serializeRequest(recorded)).toString(), (key, value) =>
    key === 'intValue' ? String(value) : value,
  );
  // That version of the serializer has no attributes on a scope.
  delete scope.attributes;
  expect(theirs).toMatchObject(ours);
  expect(shared.resource.attributes).toEqual({ 'service.name': 'test', 'host.name': 'laptop' });
});

test("whatever the text, every field survives OpenTelemetry's protobuf schema", () => {
  const { ExportTraceServiceRequest: Request } = protos.opentelemetry.proto.collector.trace.v1;
  const check = (session) => {
    const ours = JSON.parse(textOf(session, true), (key, value) => {
      if (!/^(?:trace|span|parentSpan)Id$/.test(key)) return value;
      expect(value).toMatch(key === 'traceId' ? /^[0-9a-f]{32}$/ : /^[0-9a-f]{16}$/);
      return Buffer.from(value, 'hex').toString('base64');
    });
    const decoded = Request.decode(Request.encode(Request.fromObject(ours)).finish());
    const withoutEmpty = (json) =>
      JSON.parse(JSON.stringify(json, (_, value) => (value?.length === 0 ? undefined : value)));
    expect(Request.toObject(decoded, { longs: String, bytes: String })).toEqual(withoutEmpty(ours));
  };
  check(worked());
  fc.assert(
    fc.property(hostileText, (text) => check(sessionSaying(text))),
    { seed: 5 },
  );
});

test('every attribute is our own, or in the version of the conventions that the lines name', () => {
  const text = textOf(worked(), true, { host: 'laptop' });
  expect(text).toContain(`schemas/${devDependencies['@opentelemetry/semantic-conventions']}"`);
  const values = spansIn(text).flatMap(({ values }) => [
    values['gen_ai.operation.name'],
    values['gen_ai.provider.name'],
  ]);
  const names = [...text.matchAll(/"key":"(?!vibe_replay\.)([^"]+)"/g)].map(([, name]) => name);
  const known = new Set(Object.values(conventions));
  expect([...names, ...values].filter((name) => name && name !== 'unknown' && !known.has(name))).toEqual([]);
});

test('without content no text is written, even where a name belongs', () => {
  const session = {
    ...sessionSaying('cat /srv/PRIVATE'),
    id: 'my PRIVATE notes',
    project: '/srv/PRIVATE',
    remote: 'ssh PRIVATE',
    usage: [request({ step: '2', id: 'a PRIVATE id', model: 'arn:aws:bedrock:eu:PRIVATE:profile/claude-opus-4-5' })],
  };
  expect(textOf(session)).not.toMatch(/PRIVATE|srv/i);
  expect(textOf(session, true)).toContain('cat /srv/PRIVATE');
});

test('a span keeps its ids when the session grows, and when its turn is rewound', () => {
  const first = [prompt('One', second(0)), shell('ls')];
  const rewound = [prompt('Two', second(9)), shell('rm')];
  const ids = (events) => spansOf(sessionOf(events)).map(({ traceId, spanId }) => traceId + spanId);
  const before = ids([...first, ...rewound]);
  expect(ids([first[0]])).toEqual(before.slice(0, 1));
  const later = [...first, abandoned(rewound), prompt('Three', second(20))];
  expect(ids(later).slice(0, 4)).toEqual(before);
  const flags = spansOf(sessionOf(later)).map(({ values }) => !!values['vibe_replay.abandoned']);
  expect(flags).toEqual([false, false, true, true, false]);
});

test('sessions without times, whose ids are mere positions, share no id', () => {
  const once = writer();
  for (const id of ['a', 'b']) [...once.lines(sessionOf([prompt('Go', { id: '1' })], { id }))];
  expect(once.counts).toMatchObject({ traces: 2, undated: 2 });
});

test("a missing or impossible time is a neighbour's, else the session's, and is marked", () => {
  const times = (session) =>
    spansOf(session).map((span) => [...secondsOf(span), span.values['vibe_replay.time_inferred']]);
  const far = { time: '9999-01-01T00:00:00.000Z' };
  expect(times(sessionOf([prompt('Go'), call('other', second(5)), call('other', far)]))).toEqual([
    [5, 5, true],
    [5, 5, undefined],
    [5, 5, true],
  ]);
  expect(times(sessionOf([prompt('Go')], { updatedAt: second(7).time }))).toEqual([[7, 7, true]]);
  expect(spansOf(sessionOf([prompt('Go')]))[0].startTimeUnixNano).toBe('0');
});

test('a request with no event of its own is still written, in the turn of its time', () => {
  const usage = [request(second(61)), request({ step: '99' })];
  const spans = spansOf({ ...worked(), usage }).filter(({ name }) => name.startsWith('chat'));
  expect(spans.map(({ values }) => values['vibe_replay.step'])).toEqual(['1', '7']);
  expect(spansOf(sessionOf([], { usage }))).toHaveLength(3);
});

test('the largest spans and the longest turns stay within 1 MiB a line, and their messages stay JSON', () => {
  const huge = '\u2028'.repeat(400_000);
  const events = [
    prompt(huge),
    reply(huge),
    ...Array.from({ length: 200 }, () => note('apiError', '漢'.repeat(1000))),
    { ...shell('cat', huge), input: { huge } },
    ...Array.from({ length: 3000 }, () => shell('ls')),
  ];
  const lines = [...writer(true).lines(sessionOf(events))];
  expect(Math.max(...lines.map((line) => Buffer.byteLength(line)))).toBeLessThan(1 << 20);
  const spans = spansIn(lines.join(''));
  expect(spans).toHaveLength(3002);
  expect(spans[0].droppedEventsCount).toBe(72);
  expect(JSON.parse(spans[0].values['gen_ai.input.messages'])[0].parts[0].content).toMatch(/…$/);
});

test('two exports that begin with one session differ within the bytes by which the Collector knows a file', () => {
  const session = worked();
  const [a, b] = [1, 2].map((identity) =>
    Buffer.from([...writer(false, identity).lines(session, { host: '漢'.repeat(500) })][0]),
  );
  expect(a.subarray(0, 1000)).not.toEqual(b.subarray(0, 1000));
});
