import { join } from 'node:path';
import type { Document } from '../documents.ts';
import { pruned } from './prune.ts';
import { withSegments } from './segment.ts';
import { newSegmentName, writeSegment } from './segment-file.ts';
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

/** Puts a segment with only its sessions' text in the place of one that has more. If it is damaged, they are dropped. */
async function prune(list: SegmentList, name: string, length: number): Promise<void> {
  const isIn = ({ segment }: Span): boolean => segment === name;
  const sessions = Object.entries(list.sessions).filter(([, { spans }]) => spans.some(isIn));
  const spans = sessions.flatMap(([, session]) => session.spans.filter(isIn));
  const bytes = await pruned(join(list.folder, name), spans).catch(() => null);
  if (!bytes) {
    for (const [key] of sessions) delete list.sessions[key];
    return;
  }
  const newName = newSegmentName();
  list.segments[newName] = { stamp: writeSegment(list.folder, newName, bytes), length };
  for (const span of spans) span.segment = newName;
}

/** Writes these segments again as one, from their own text. */
async function merge(list: SegmentList, victims: Set<string>): Promise<void> {
  const kept = new Map<string, Span[]>();
  const writer = new SegmentWriter(list.folder, (additions) => {
    for (const [key, session] of Object.entries(additions.sessions)) session.spans.unshift(...(kept.get(key) ?? []));
    list.add(additions);
  });
  for (const [key, session] of Object.entries(list.sessions)) {
    const moved = session.spans.filter(({ segment }) => victims.has(segment));
    if (!moved.length) continue;
    kept.set(
      key,
      session.spans.filter((span) => !moved.includes(span)),
    );
    const documents = await readSpans(list.folder, moved).catch(() => null);
    if (documents) await writer.add(key, session, documents);
    else delete list.sessions[key];
  }
  writer.flush();
}

/**
 * Joins small segments, since every update adds one and every search opens them all. Then takes from the disk the text
 * that no session has any more.
 */
export async function compact(list: SegmentList): Promise<void> {
  const small = [...list.liveLengths()].filter(([, length]) => length < SMALL);
  if (small.length > MOST_SMALL_SEGMENTS) await merge(list, new Set(small.map(([name]) => name)));
  // A damaged segment takes its sessions out of others too, so each is chosen afresh.
  const nextHollow = (): [string, number] | undefined =>
    [...list.liveLengths()].find(([name, length]) => length < (list.segments[name]?.length ?? 0));
  for (let hollow = nextHollow(); hollow; hollow = nextHollow()) await prune(list, ...hollow);
}
