import { readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { crc32 } from 'node:zlib';
import { entriesOf, stampOf, statOf, writeAtomically } from '@vibe-replay/platform';
import { HISTORY_VERSION } from '../../shelf.ts';

/** Characters of text in a segment. It is built in memory, so this bounds what indexing needs. */
export const SEGMENT_LENGTH = 16_000_000;

/** The documents numbered `from` up to `to` in one segment, and the characters in them. */
export interface Span {
  segment: string;
  from: number;
  to: number;
  length: number;
}

export interface Indexed {
  stamp: number;
  spans: Span[];
}

export interface Additions {
  segments: Record<string, { stamp: string; length: number }>;
  sessions: Record<string, Indexed>;
}

const sealOf = (json: string): string => `${HISTORY_VERSION} ${crc32(json)}`;

/** Names each session's current documents. It is replaced whole, so a reader sees one state of the index. */
export class SegmentList implements Additions {
  readonly segments: Additions['segments'] = {};
  readonly sessions: Additions['sessions'] = {};
  private readonly path: string;
  private readonly stamp: string;

  /** Whatever is damaged is left out, and so gets indexed again. */
  constructor(readonly folder: string) {
    this.path = join(folder, 'list');
    this.stamp = stampOf(this.path);
    const [seal, json = ''] = statOf(this.path)?.isFile() ? readFileSync(this.path, 'utf8').split('\n') : [];
    if (seal === sealOf(json)) this.add(JSON.parse(json));
    for (const name of this.damagedSegments()) delete this.segments[name];
    for (const [key, { spans }] of Object.entries(this.sessions))
      if (spans.some(({ segment }) => !this.segments[segment])) delete this.sessions[key];
  }

  private damagedSegments(): string[] {
    return Object.keys(this.segments).filter((name) => stampOf(join(this.folder, name)) !== this.segments[name]?.stamp);
  }

  /** Whether reading it again would give the same. */
  isCurrent(): boolean {
    return stampOf(this.path) === this.stamp && !this.damagedSegments().length;
  }

  add({ segments, sessions }: Additions): void {
    Object.assign(this.segments, segments);
    Object.assign(this.sessions, sessions);
  }

  save(): void {
    const json = JSON.stringify({ segments: this.segments, sessions: this.sessions });
    writeAtomically(this.path, [`${sealOf(json)}\n${json}`], { isCache: true });
  }

  /** The characters of each segment that some session still has. */
  liveLengths(): Map<string, number> {
    const lengths = new Map<string, number>();
    for (const { segment, length } of Object.values(this.sessions).flatMap(({ spans }) => spans))
      lengths.set(segment, (lengths.get(segment) ?? 0) + length);
    return lengths;
  }

  /** Saves the list, then deletes the segments that it does not need. Only the holder of the lock may call this. */
  saveAndSweep(): void {
    const live = this.liveLengths();
    for (const name of Object.keys(this.segments)) if (!live.has(name)) delete this.segments[name];
    this.save();
    for (const path of entriesOf(this.folder)) {
      try {
        if (path.endsWith('.segment') && !live.has(basename(path))) rmSync(path);
      } catch {
        // Windows keeps a file that another search has open. The next sweep gets it.
      }
    }
  }
}
