import type { Figures } from '@vibe-replay/history';
import { Choice } from '@vibe-replay/viewer/controls/choice.tsx';
import { isNarrow } from '@vibe-replay/viewer/shell/narrow.ts';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { PERIODS, type Period, type Usage } from '../../api.ts';
import { go } from '../address.ts';
import { addDays, dateOf, dateText, dayOf } from '../dates.ts';
import { GroupTable } from './group-table.tsx';
import { MEASURES, type Measure } from './measures.ts';

const [FEWEST_BARS, MOST_BARS] = [12, 120];
const TITLES: Record<Period, string> = { day: 'Day', week: 'Week', month: 'Month' };

const periodText = (key: string, by: Period): string =>
  `${by === 'week' ? 'Week of ' : ''}${dateText(dateOf(key), by === 'month' ? 'month' : 'day')}`;

/** Every period up to the last one with sessions, the empty ones too, so that the axis is even. */
function periodsOf(keys: string[], by: Period): string[] {
  const periods = keys.slice(-1);
  const before = (key: string): string => dayOf(addDays(dateOf(key), by === 'week' ? -7 : -1)).slice(0, key.length);
  for (let [first] = periods; first && periods.length < MOST_BARS; [first] = periods) {
    if (first <= (keys[0] ?? '') && periods.length >= FEWEST_BARS) break;
    periods.unshift(before(first));
  }
  return periods;
}

/** A round top for the axis, whose half is round too. */
function topOf(largest: number, least: number): number {
  const power = 10 ** Math.floor(Math.log10(Math.max(least, largest)));
  const tops = [1, 1.2, 1.6, 2, 3, 4, 6, 8, 10].map((factor) => Number((factor * power).toPrecision(2)));
  return tops.find((top) => top >= largest && Number.isInteger(Number((top / least).toFixed(6)))) ?? least;
}

function kindOf(measure: Measure, figures: Figures | undefined): string {
  if (!figures) return 'none';
  return measure.amountOf(figures) === null ? 'unknown' : measure.isLowerBound(figures) ? 'bound' : 'whole';
}

const LEGEND = { bound: 'At least this much', unknown: 'Not known' };

export function TimeChart({ report, measure }: { report: Usage['periods']; measure: Measure }): JSX.Element {
  const [pointed, setPointed] = useState<string | null>(null);
  const [hasTable, setHasTable] = useState(false);
  const { by, groups } = report;
  const byKey = new Map(groups.flatMap((group) => (group.key ? [[group.key, group]] : [])));
  const periods = periodsOf([...byKey.keys()], by);
  const bars = periods.map((key) => {
    const figures = byKey.get(key);
    return { key, amount: (figures && measure.amountOf(figures)) ?? 0, kind: kindOf(measure, figures) };
  });
  const top = topOf(Math.max(0, ...bars.map(({ amount }) => amount)), measure === MEASURES.cost ? 0.02 : 2);
  const title = `${measure.label} by ${by}`;
  const figures = byKey.get(pointed ?? '');
  const barsPerLabel = Math.ceil(bars.length / (isNarrow() ? 3 : 6));
  const isCut = [...byKey.keys()].some((key) => key < (periods[0] ?? ''));
  return (
    <section class="wide" aria-label={title}>
      <div class="section-title">
        <h2>{title}</h2>
        <p class="caption">
          {pointed
            ? `${periodText(pointed, by)}: ${figures ? measure.text(figures) : 'no sessions'}`
            : isCut && `The last ${MOST_BARS} ${by}s`}
        </p>
        <Choice
          label="Period"
          options={PERIODS.map((period) => [period, TITLES[period]])}
          value={by}
          onChange={(period) => go({ period }, 'replaceState')}
        />
      </div>
      <div class="chart" role="img" aria-label={`${title}. "Show the figures" has the same as a table.`}>
        <div class="y-axis">
          {[top, top / 2, 0].map((amount) => (
            <span key={amount}>{measure.tick(amount)}</span>
          ))}
        </div>
        <div class="columns" onPointerLeave={() => setPointed(null)}>
          {bars.map(({ key, amount, kind }, index) => (
            <div key={key} onPointerEnter={() => setPointed(key)}>
              <span class={`column ${kind}`} style={{ '--share': amount / top }} />
              {index % barsPerLabel === barsPerLabel >> 1 && (
                <span class="tick">{dateText(dateOf(key), by === 'month' ? 'month' : 'dayOfYear')}</span>
              )}
            </div>
          ))}
        </div>
      </div>
      <div class="legend">
        <button type="button" class="text-button" aria-expanded={hasTable} onClick={() => setHasTable(!hasTable)}>
          {hasTable ? 'Hide' : 'Show'} the figures
        </button>
        {Object.entries(LEGEND).map(
          ([kind, text]) =>
            bars.some((bar) => bar.kind === kind) && (
              <span key={kind}>
                <span class={`column ${kind}`} /> {text}
              </span>
            ),
        )}
      </div>
      {hasTable && (
        <GroupTable
          title={`Each ${by}, newest first`}
          kind={TITLES[by]}
          groups={groups.toSorted((a, b) => (b.key ?? '').localeCompare(a.key ?? ''))}
          measure={measure}
          labelOf={(key) => (key ? periodText(key, by) : 'Undated')}
        />
      )}
    </section>
  );
}
