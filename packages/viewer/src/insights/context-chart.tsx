import { formatNumber, formatTokens, type Insights, plural } from '@vibe-replay/model';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Paged } from '../controls/paged.tsx';
import { hashOf, navigate } from '../shell/route.ts';
import { StepLink, StepLinks } from '../shell/step-link.tsx';

type Point = Insights['context'][number];

/** The next round number, for the top of the axis. */
function ceiling(value: number): number {
  const unit = 10 ** Math.floor(Math.log10(value)) / 2;
  return Math.ceil(value / unit) * unit;
}

/** By step, since one turn may be the whole session. Drawn on a 100 by 100 grid that stretches to fit. */
export function ContextChart({
  context,
  compactions,
  lastStep,
}: Pick<Insights, 'context' | 'compactions'> & { lastStep: number }): JSX.Element | null {
  const [pointed, setPointed] = useState<Point | null>(null);
  const [listing, setListing] = useState(false);
  const [first, last] = [context[0], context.at(-1)];
  if (!first || !last || context.length < 2) return null;
  const peak = context.reduce((a, b) => (b.tokens > a.tokens ? b : a));
  const top = ceiling(Math.max(1, peak.tokens));
  const x = (step: string): number => ((Number(step) - 1) / Math.max(1, lastStep - 1)) * 100;
  const y = (tokens: number): number => 100 - (tokens / top) * 100;
  const line = `M${x(first.step)} ${y(first.tokens)}${context.map(({ step, tokens }) => `H${x(step).toFixed(2)}V${y(tokens).toFixed(2)}`).join('')}H100`;
  const nearest = (event: MouseEvent): Point => {
    const { left, width } = (event.currentTarget as Element).getBoundingClientRect();
    const distance = (point: Point): number => Math.abs(x(point.step) - ((event.clientX - left) / width) * 100);
    return context.reduce((a, b) => (distance(b) < distance(a) ? b : a));
  };
  return (
    <section class="wide" aria-label="Context size by step">
      <h2>
        Context size by step{' '}
        <span class="caption">{pointed && `step ${pointed.step}: ${formatNumber(pointed.tokens)} tokens`}</span>
      </h2>
      <div class="chart">
        <div class="y-axis" aria-hidden="true">
          <span>{formatTokens(top)}</span>
          <span>{formatTokens(top / 2)}</span>
          <span>0</span>
        </div>
        {/* biome-ignore lint/a11y/useKeyWithClickEvents: the list below has a link for every point */}
        <svg
          viewBox="0 0 100 100"
          preserveAspectRatio="none"
          role="img"
          aria-label="Chart of context size, described below"
          onPointerMove={(event) => setPointed(nearest(event))}
          onPointerLeave={() => setPointed(null)}
          onClick={(event) => navigate(hashOf({ step: nearest(event).step }))}
        >
          <path class="grid" d="M0 0H100M0 50H100M0 100H100" />
          <path class="area" d={`${line}V100H${x(first.step)}Z`} />
          <path class="series" d={line} />
          <path class="compactions" d={compactions.map((step) => `M${x(step).toFixed(2)} 0V100`).join('')} />
          {pointed && <path class="pointer" d={`M${x(pointed.step)} 0V100`} />}
        </svg>
        <div class="x-axis" aria-hidden="true">
          <span>step 1</span>
          <span>{formatNumber(lastStep)}</span>
        </div>
      </div>
      <p class="caption">
        From {formatTokens(first.tokens)} to {formatTokens(last.tokens)} tokens, peaking at {formatTokens(peak.tokens)}{' '}
        at <StepLink step={peak.step} />.{' '}
        {compactions.length > 0 && [
          `${plural(compactions.length, 'compaction')} (dashed), at `,
          <StepLinks steps={compactions} />,
          '. ',
        ]}
        <button type="button" class="text-button" aria-expanded={listing} onClick={() => setListing(!listing)}>
          {listing ? 'Hide the figures' : 'Show the figures'}
        </button>
      </p>
      {listing && (
        <Paged items={context} first={30} noun="requests">
          {(points) => (
            <ul class="points">
              {points.map(({ step, tokens }) => (
                <li key={step}>
                  <StepLink step={step} /> {formatNumber(tokens)}
                </li>
              ))}
            </ul>
          )}
        </Paged>
      )}
    </section>
  );
}
