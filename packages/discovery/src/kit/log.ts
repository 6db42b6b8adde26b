/** What the readers of a JSON Lines log with one record for each event share. */

import { type Fields, type Session, type SessionBuilder, UserError } from '@vibe-replay/model';
import { readRecords, statOf } from '@vibe-replay/platform';
import type { Progress } from './source.ts';

export function startReading(progress: Progress, paths: string[]): void {
  const bytes = paths.reduce((sum, path) => sum + (statOf(path)?.size ?? 0), 0);
  progress.start('Reading', bytes);
}

/** A log's records. A damaged line is reported, and may have held a request. */
export function* recordsIn(
  path: string,
  isRecord: (record: Fields) => boolean,
  builder: SessionBuilder,
  progress: Progress,
): Generator<{ line: number; record: Fields }> {
  startReading(progress, [path]);
  for (const entry of readRecords(path, { isRecord, onRead: (bytes) => progress.advance(bytes) })) {
    if (entry.record && isRecord(entry.record)) {
      yield entry;
      continue;
    }
    builder.warn(`Line ${entry.line} ${entry.record ? 'is not an event and was skipped' : entry.damage}.`);
    if (entry.record || entry.lost) builder.usageIsPartial = true;
  }
}

/** A log of a later version is read as far as it is understood. */
export function checkVersion(version: unknown, newest: number, builder: SessionBuilder): void {
  if (typeof version !== 'number' || version <= newest) return;
  builder.warn(`The file is in version ${version} of its format, and only versions up to ${newest} are known.`);
  builder.usageIsPartial = true;
}

/** A log that gave nothing because of damage or its version must not pass for an empty one. */
export function refuseUnread(session: Session, path: string): Session {
  const [cause] = session.warnings;
  if (cause && !session.events.length) throw new UserError(`No message could be read from ${path}. ${cause}`);
  return session;
}
