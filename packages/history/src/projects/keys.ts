import { oneLine, remoteParts } from '@vibe-replay/model';
import { hashOf } from '../hash.ts';

const SUBJECT_LENGTH = 60;

export const subjectKey = (subject: string): number => hashOf(oneLine(subject, SUBJECT_LENGTH));

/** A remote in one spelling, whether it is reached by ssh or https. Null for a path or a machine's name. */
export function remoteKey(url: string | null | undefined): string | null {
  const { host, path } = remoteParts(url ?? '');
  return /^[\w.-]+$/.test(host) && path.length ? [host, ...path].join('/').toLowerCase() : null;
}
