import { formatDuration, formatNumber, formatTokens, formatUsd, plural, totalTokens } from '@vibe-replay/model';
import type { Figures } from './tally.ts';

/** What a total leaves out or rests on, in sentences. */
export function caveatsOf({ unrecorded, unpriced, unread, clientCostUsd }: Figures): string[] {
  return [
    unread > 0 && `Not read: ${plural(unread, 'file')}, which "vibe-replay doctor" names.`,
    unrecorded.sessions > 0 && `Not recorded: the usage of ${plural(unrecorded.sessions, 'session')}.`,
    unrecorded.partialSessions > 0 &&
      `Only partly recorded: the usage of ${plural(unrecorded.partialSessions, 'session')}.`,
    unpriced.requests > 0 && `Not priced: ${formatTokens(unpriced.tokens)} tokens of ${unpriced.models.join(', ')}.`,
    clientCostUsd > 0 && `${formatUsd(clientCostUsd)} is the assistants’ own count, for want of prices.`,
  ].filter((sentence) => sentence !== false);
}

/** A cost, marked where the true one is higher. */
export const costText = ({ costUsd, lowerBound }: Pick<Figures, 'costUsd' | 'lowerBound'>): string =>
  costUsd === null ? 'unknown' : lowerBound ? `≥ ${formatUsd(costUsd < 0.005 ? 0 : costUsd)}` : formatUsd(costUsd);

export const lacksUsage = ({ unrecorded }: Figures): boolean => unrecorded.sessions + unrecorded.partialSessions > 0;

export const tokensText = (figures: Figures): string | null =>
  figures.tokens && `${lacksUsage(figures) ? '≥ ' : ''}${formatTokens(totalTokens(figures.tokens))}`;

/** Working time stays in hours, where a duration would go on to days. */
export const activeText = ({ activeMs }: Figures): string | null =>
  activeMs >= 36e6 ? `${formatNumber(Math.round(activeMs / 36e5))} h` : activeMs ? formatDuration(activeMs) : null;
