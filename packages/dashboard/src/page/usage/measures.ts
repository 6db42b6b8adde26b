import type { Figures } from '@vibe-replay/history';
import { costText } from '@vibe-replay/history/caveats';
import { formatDuration, formatNumber, formatTokens, totalTokens } from '@vibe-replay/model';

export interface Measure {
  label: string;
  /** Null where nothing was recorded. */
  amountOf(figures: Figures): number | null;
  isLowerBound(figures: Figures): boolean;
  text(figures: Figures): string;
  /** An amount on an axis. */
  tick(amount: number): string;
}

const NOT_RECORDED = 'not recorded';

const tokensOf = ({ tokens }: Figures): number | null => tokens && totalTokens(tokens);
const lacksUsage = ({ unrecorded }: Figures): boolean => unrecorded.sessions + unrecorded.partialSessions > 0;

export const MEASURES = {
  cost: {
    label: 'Cost',
    amountOf: ({ costUsd }) => costUsd,
    isLowerBound: ({ lowerBound }) => lowerBound,
    text: (figures) => (figures.tokens ? costText(figures) : NOT_RECORDED),
    tick: (usd) => `$${Number.isInteger(usd) ? formatNumber(usd) : usd.toFixed(2)}`,
  },
  tokens: {
    label: 'Tokens',
    amountOf: tokensOf,
    isLowerBound: lacksUsage,
    text: (figures) =>
      figures.tokens ? `${lacksUsage(figures) ? '≥ ' : ''}${formatTokens(tokensOf(figures) ?? 0)}` : NOT_RECORDED,
    tick: formatTokens,
  },
  sessions: {
    label: 'Sessions',
    amountOf: ({ sessions }) => sessions,
    isLowerBound: () => false,
    text: ({ sessions }) => formatNumber(sessions),
    tick: formatNumber,
  },
} satisfies Record<string, Measure>;

export type MeasureName = keyof typeof MEASURES;

/** Working time stays in hours, where a duration would go on to days. */
export const activeText = ({ activeMs }: Figures): string | null =>
  activeMs >= 36e6 ? `${formatNumber(Math.round(activeMs / 36e5))} h` : activeMs ? formatDuration(activeMs) : null;
