/** What a writer adds to its records, so that its assistant's reader takes them back just as they were written. */

import {
  at,
  compaction,
  type Fields,
  fields,
  notice,
  type Session,
  type SessionEvent,
  string,
} from '@vibe-replay/model';
import { promptEvent } from '../events.ts';

/** Goes in a copy's header. */
export const originOf = ({ source, id }: Session): Fields => ({ copiedFrom: { source, id } });

/** The id of the session that a header's own was copied from. */
export const originalIn = (header: unknown): string | null => string(fields(fields(header).copiedFrom).id);

/** Goes on each message. `carries` names a step that is carried as text, which nobody typed or replied. */
export const markOf = ({ carries }: { carries?: string }): Fields => ({ copied: { carries } });

export const DIGEST_MARK: Fields = { copied: { isDigest: true } };

export const isMarked = (record: unknown): boolean => fields(record).copied !== undefined;

export interface Copied {
  id: string;
  time: string | null;
  isUsers: boolean;
  text: string;
  images: string[];
}

/** The step that a marked record stands for. Its text is never the client's own, whatever it looks like. */
export function copiedEvent(record: unknown, { id, time, isUsers, text, images }: Copied): SessionEvent {
  const { carries, isDigest } = fields(fields(record).copied);
  if (isDigest) return compaction(id, time, text);
  if (typeof carries === 'string') return notice(id, time, 'info', carries, text);
  return isUsers ? promptEvent(id, time, text, images) : { type: 'reply', ...at(id, time), text };
}
