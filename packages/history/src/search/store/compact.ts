import type { Document } from '../documents.ts';
import { withSegments } from './segment.ts';
import { SEGMENT_LENGTH, type SegmentList, type Span } from './segment-list.ts';
import { SegmentWriter } from './segment-writer.ts';

const SMALL = SEGMENT_LENGTH / 16;
const MOST_SMALL_SEGMENTS = 12;

const readSpans = (folder: string, spans: Span[]): Promise<Document[]> =>
  withSegments(
    folder,
    spans.map(({ segment }) => segment),
    (segmentOf) => spans.flatMap(({ segment, from, to }) => [...segmentOf(segment).documents(from, to)]),
  );

/**
 * Writes segments again, from their own text: those that hold text which no session has any more, so that it leaves the
 * disk, and small ones, since every update adds one and every search opens them all.
 */
export async function compact(list: SegmentList): Promise<void> {
  const live = [...list.liveLengths()];
  const small = live.filter(([, length]) => length < SMALL);
  const hollow = live.filter(([name, length]) => length < (list.segments[name]?.length ?? 0));
  const victims = new Set([...hollow, ...(small.length > MOST_SMALL_SEGMENTS ? small : [])].map(([name]) => name));
  const kept = new Map<string, Span[]>();
  const writer = new SegmentWriter(list.folder, (additions) => {
    for (const [key, session] of Object.entries(additions.sessions)) session.spans.unshift(...(kept.get(key) ?? []));
    list.add(additions);
  });
  for (const [key, session] of victims.size ? Object.entries(list.sessions) : []) {
    const moved = session.spans.filter(({ segment }) => victims.has(segment));
    if (!moved.length) continue;
    kept.set(
      key,
      session.spans.filter((span) => !moved.includes(span)),
    );
    const documents = await readSpans(list.folder, moved).catch(() => null);
    if (documents) writer.add(key, session, documents);
    else delete list.sessions[key];
  }
  writer.flush();
}
