import { isEncrypted, type Listing } from '@vibe-replay/discovery';
import {
  describeCost,
  formatDuration,
  type MaskCounts,
  oneLine,
  plural,
  type Session,
  statsOf,
} from '@vibe-replay/model';
import { addCounts, describeMasked } from '@vibe-replay/privacy';
import type { SessionOptions } from '../commands/options.ts';
import { say, warn, wrapped } from './terminal.ts';

const MAX_WARNINGS = 10;

/** Tells the user what is about to leave their machine. */
export function reportOn(sessions: Session[], options: SessionOptions): void {
  for (const session of sessions) {
    const stats = statsOf(session);
    const facts = [
      plural(stats.prompts, 'prompt'),
      plural(stats.toolCalls, 'tool call'),
      stats.activeMs && formatDuration(stats.activeMs),
      describeCost(stats),
    ];
    say(oneLine(session.title, 100), 'bold');
    say(`${session.assistant}: ${facts.filter(Boolean).join(', ')}`);
    const unpriced = stats.unpricedModels.join(', ');
    if (unpriced) say(`No price is known for ${unpriced}. "vibe-replay doctor" shows where to set one.`, 'dim');
    const wholeFiles = session.changes.filter((change) => change.versions);
    if (options.withFiles) say(`The whole of ${plural(wholeFiles.length, 'edited file')} is included.`);
    for (const sentence of session.leftOut) say(sentence);
    if (session.comments.length) say(`It has ${plural(session.comments.length, 'comment')}.`);
    for (const note of session.notes) say(note, 'dim');
    session.warnings.slice(0, MAX_WARNINGS).forEach(warn);
    if (session.warnings.length > MAX_WARNINGS) warn('There are more warnings in the output itself.');
  }
  const counts = sessions.map(({ masked }) => masked);
  reportMasked(counts, options);
}

export function reportMasked(counts: (MaskCounts | null)[], { redact }: SessionOptions): void {
  if (redact !== false) say(wrapped(describeMasked(addCounts(counts))));
  else warn('Nothing was masked: the output may hold secrets.');
}

export function warnIfDecrypted(listings: Listing[]): void {
  if (listings.some(({ bundled, path }) => bundled && isEncrypted(path)))
    warn('This was read from an encrypted replay, and is not encrypted itself.');
}
