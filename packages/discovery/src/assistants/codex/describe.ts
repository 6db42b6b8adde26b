import { statSync } from 'node:fs';
import { isoTime, namesSession, titleOf, withoutWorktree } from '@vibe-replay/model';
import { readLines } from '@vibe-replay/platform';
import type { Description } from '../../kit/source.ts';
import { idFromName, importedFrom, threadFiles, threadName } from './locate.ts';
import { newReading } from './reading.ts';
import { entriesIn, headerOf } from './records.ts';
import { Thread } from './thread.ts';
import { inflating, isCompressed } from './zstd/inflate.ts';

const TAIL_BYTES = 4096;

/** A compressed file cannot be entered near its end, but its lines need not be parsed. */
function lastCompressedTime(path: string): string | null {
  let time: string | null = null;
  for (const line of readLines(path, { through: (read) => inflating(path, read, () => {}) }))
    time = isoTime(/^\{\s*"timestamp":\s*"([^"]+)"/.exec(line?.toString('latin1', 0, 64) ?? '')?.[1]) ?? time;
  return time;
}

function lastPlainTime(path: string): string | null {
  const { size } = statSync(path);
  for (let length = TAIL_BYTES; ; length *= 8) {
    const tail = [...entriesIn(path, { start: Math.max(0, size - length) })].filter(({ record }) => record);
    if (tail.length || length >= size)
      return tail.flatMap(({ record }) => isoTime(record?.timestamp) ?? []).at(-1) ?? null;
  }
}

/** Reads as far as the first prompt that can be a title, and then the end of the file. Null for an empty thread. */
export function describe(main: string): Description | null {
  const header = headerOf(main);
  const thread = new Thread(header, header.id ?? idFromName(main), newReading());
  thread.read(threadFiles(main), () =>
    thread.events.slice(-3).some((event) => event.type === 'prompt' && namesSession(event.text)),
  );
  if (!thread.events.length) return null;
  return {
    id: thread.id,
    title: titleOf({ title: threadName(main) || thread.title, events: thread.events }),
    project: thread.project && withoutWorktree(thread.project),
    remote: header.remote,
    copyOf: header.copyOf ?? importedFrom(main),
    parentId: header.agent?.parent ?? null,
    updatedAt: (isCompressed(main) ? lastCompressedTime(main) : lastPlainTime(main)) ?? header.time,
  };
}
