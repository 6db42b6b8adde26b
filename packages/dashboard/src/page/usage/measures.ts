import type { Figures } from '@vibe-replay/history';
import { costText, lacksUsage, tokensText } from '@vibe-replay/history/caveats';
import { formatNumber, formatTokens, totalTokens } from '@vibe-replay/model';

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
    amountOf: ({ tokens }) => tokens && totalTokens(tokens),
    isLowerBound: lacksUsage,
    text: (figures) => tokensText(figures) ?? NOT_RECORDED,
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
