import {
  formatDuration,
  formatTokens,
  formatUsd,
  type Insights,
  inputOf,
  type SessionHeader,
  type Stats,
  totalTokens,
} from '@vibe-replay/model';
import type { JSX } from 'preact';
import { Figure } from '../controls/figure.tsx';
import { useSession } from '../data/context.ts';

/** The cost and what it rests on, so that neither a fallback nor a lower bound passes for a total. */
export function costFigure(
  { costUsd, costBasis, lowerBound, pricedCostUsd, unpricedModels }: Stats,
  header: SessionHeader,
): { value: string | null; unknown?: string; note: string } {
  const unpriced = `no price for ${unpricedModels.join(', ')}`;
  if (costBasis === 'client') return { value: formatUsd(costUsd ?? 0), note: 'the client’s own total' };
  if (costUsd !== null && lowerBound) return { value: `≥ $${costUsd.toFixed(2)}`, note: 'some usage not recorded' };
  const reported = header.forkOf ? null : header.reportedCostUsd;
  // The client also counts its requests for titles and summaries.
  const differs = costUsd !== null && reported && formatUsd(reported) !== formatUsd(costUsd);
  if (costUsd !== null)
    return {
      value: formatUsd(costUsd),
      note: differs ? `the client counted ${formatUsd(reported)}` : 'at list prices',
    };
  if (pricedCostUsd) return { value: `≥ $${pricedCostUsd.toFixed(2)}`, note: unpriced };
  return unpricedModels.length ? { value: null, unknown: 'unknown', note: unpriced } : { value: null, note: '' };
}

export function TimeFigure({ more }: { more?: string }): JSX.Element {
  const { activeMs, elapsedMs } = useSession().entry.stats;
  return (
    <Figure
      label="Active time"
      value={activeMs === null ? null : formatDuration(activeMs)}
      notes={[elapsedMs !== null && `${formatDuration(elapsedMs)} elapsed`, more]}
    />
  );
}

export function Totals({ cache }: Pick<Insights, 'cache'>): JSX.Element {
  const { stats, header } = useSession().entry;
  const { tokens, lowerBound } = stats;
  const { note, ...cost } = costFigure(stats, header);
  const saved = cache?.savedUsd ?? null;
  return (
    <dl class="figures wide">
      <Figure label="Estimated cost" {...cost} notes={[note]} />
      <Figure
        label="Tokens"
        value={tokens && `${lowerBound ? '≥ ' : ''}${formatTokens(totalTokens(tokens))}`}
        notes={[tokens && `${formatTokens(inputOf(tokens))} in, ${formatTokens(tokens.output)} out`]}
      />
      <Figure
        label="Cache hit rate"
        value={cache && `${Math.floor(cache.hitRate * 100)}%`}
        notes={[
          cache && tokens && `${formatTokens(tokens.cacheRead)} read, ${formatTokens(tokens.cacheWrite)} written`,
        ]}
      />
      <Figure
        label={saved !== null && saved < 0 ? 'Lost to caching' : 'Saved by caching'}
        value={saved === null ? null : formatUsd(Math.abs(saved))}
        unknown={cache ? 'unknown' : undefined}
        notes={[saved !== null && 'against no cache']}
      />
      <TimeFigure />
    </dl>
  );
}
