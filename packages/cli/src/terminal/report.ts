import { isEncrypted, type Listing } from '@vibe-replay/discovery';
import { describeCost, formatDuration, oneLine, plural, type Session, statsOf } from '@vibe-replay/model';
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
    if (stats.unpricedModels.length) {
      say(
        `No price is known for ${stats.unpricedModels.join(', ')}. "vibe-replay doctor" shows where to set one.`,
        'dim',
      );
    }
    if (options.withFiles)
      say(
        `The whole of ${plural(session.changes.filter((change) => change.versions).length, 'edited file')} is included.`,
      );
    for (const sentence of session.leftOut) say(sentence);
    if (session.comments.length) say(`It has ${plural(session.comments.length, 'comment')}.`);
    for (const note of session.notes) say(note, 'dim');
    session.warnings.slice(0, MAX_WARNINGS).forEach(warn);
    if (session.warnings.length > MAX_WARNINGS) warn('There are more warnings in the output itself.');
  }
  reportMasked(sessions, options);
}

export function reportMasked(shared: Pick<Session, 'masked'>[], { redact }: SessionOptions): void {
  if (redact !== false) say(wrapped(describeMasked(addCounts(shared.map(({ masked }) => masked)))));
  else warn('Nothing was masked: the output may hold secrets.');
}

export function warnIfDecrypted(listings: Listing[]): void {
  if (listings.some(({ bundled, path }) => bundled && isEncrypted(path)))
    warn('This was read from an encrypted replay, and is not encrypted itself.');
}
