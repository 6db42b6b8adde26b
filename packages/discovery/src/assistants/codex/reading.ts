import { SessionBuilder, type SessionEvent } from '@vibe-replay/model';
import { NO_PROGRESS, type Progress } from '../../kit/source.ts';

/** What the threads of one session share while they are read. */
export interface Reading {
  builder: SessionBuilder;
  progress: Progress;
  /** The thread that each call started, by the call's event id. */
  agentIds: Map<string, string>;
  /** The ids of the turns read so far, which a sub-agent's file may repeat. */
  turns: Set<string>;
  /** An event id that is not yet taken. */
  uniqueId(wanted: string): string;
}

/** A thread, at the record being read. */
export interface Position {
  line: string;
  time: string | null;
  folder: string | null;
  newId(wanted?: string | null): string;
  push(event: SessionEvent): void;
  addImages(urls: string[]): string[];
}

export function newReading(progress = NO_PROGRESS): Reading {
  const uses = new Map<string, number>();
  const uniqueId = (wanted: string): string => {
    const count = uses.get(wanted) ?? 0;
    uses.set(wanted, count + 1);
    return count ? uniqueId(`${wanted}:${count + 1}`) : wanted;
  };
  return { builder: new SessionBuilder(), progress, agentIds: new Map(), turns: new Set(), uniqueId };
}
