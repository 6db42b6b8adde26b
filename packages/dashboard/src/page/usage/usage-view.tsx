import type { Figures, UsageReport } from '@vibe-replay/history';
import { activeText, caveatsOf } from '@vibe-replay/history/caveats';
import { formatNumber, formatUsd, plural } from '@vibe-replay/model';
import { Choice } from '@vibe-replay/viewer/controls/choice.tsx';
import { Figure } from '@vibe-replay/viewer/controls/figure.tsx';
import { Icon } from '@vibe-replay/viewer/controls/icon.tsx';
import { Page } from '@vibe-replay/viewer/shell/page.tsx';
import type { JSX } from 'preact';
import type { Choices, Table, Usage } from '../../api.ts';
import { address, go, queryOf } from '../address.ts';
import { chosenFilters, FilterPanel } from '../filter-panel.tsx';
import { Link } from '../link.tsx';
import { NoSessions } from '../no-sessions.tsx';
import { Unanswered } from '../notices.tsx';
import { projectNamer } from '../project-names.ts';
import { useAnswer } from '../use-answer.ts';
import { GroupTable } from './group-table.tsx';
import { Heatmap } from './heatmap.tsx';
import { MEASURES, type MeasureName } from './measures.ts';
import { TimeChart } from './time-chart.tsx';

const MEASURE_NAMES = Object.keys(MEASURES) as MeasureName[];

function Totals({ totals }: { totals: Figures }): JSX.Element {
  const { tokens, costUsd, cacheHitRate, cacheSavedUsd: saved, linesAdded, linesRemoved } = totals;
  const caveats = caveatsOf(totals);
  return (
    <section class="wide totals" aria-label="Totals">
      <dl class="figures">
        <Figure label="Sessions" value={MEASURES.sessions.text(totals)} notes={[plural(totals.prompts, 'prompt')]} />
        <Figure
          label="Estimated cost"
          value={costUsd === null ? null : MEASURES.cost.text(totals)}
          unknown={MEASURES.cost.text(totals)}
          notes={[costUsd !== null && 'at list prices']}
        />
        <Figure
          label="Tokens"
          value={tokens && MEASURES.tokens.text(totals)}
          notes={[tokens && `in ${plural(totals.requests, 'request')}`]}
        />
        <Figure
          label="Cache hit rate"
          value={cacheHitRate === null ? null : `${Math.floor(cacheHitRate * 100)}%`}
          notes={[saved !== null && `${saved < 0 ? 'lost' : 'saved'} ${formatUsd(Math.abs(saved))}`]}
        />
        <Figure
          label="Active time"
          value={activeText(totals)}
          notes={[`+${formatNumber(linesAdded)} −${formatNumber(linesRemoved)} lines`]}
        />
      </dl>
      {caveats.length > 0 && (
        <p class="caption caveats">
          <Icon name="info" /> {[totals.lowerBound ? '≥ marks a lower bound.' : '', ...caveats].join(' ')}
        </p>
      )}
    </section>
  );
}

function Charts({ isAwaited, choices, ...usage }: Usage & { isAwaited: boolean; choices?: Choices }): JSX.Element {
  const { days, periods, projects, models, branches, sources } = usage;
  const { totals } = days;
  const name =
    MEASURE_NAMES.find((each) => each === address.value.measure) ??
    (totals.costUsd ? 'cost' : totals.tokens ? 'tokens' : 'sessions');
  const measure = MEASURES[name];
  const ranked = ({ groups }: UsageReport): UsageReport['groups'] =>
    groups.toSorted((a, b) => (measure.amountOf(b) ?? -1) - (measure.amountOf(a) ?? -1));
  const nameOf = projectNamer(projects.groups.flatMap(({ key }) => key ?? []));
  const assistantOf = (source: string): string =>
    choices?.sources.find((each) => each.name === source)?.assistant ?? source;
  const table = (by: Table, kind: string, report: UsageReport, textOf = (key: string): string => key): JSX.Element => (
    <div>
      <GroupTable
        title={`By ${kind.toLowerCase()}`}
        kind={kind}
        groups={ranked(report)}
        measure={measure}
        labelOf={(key) => (
          <Link class="quiet-link" to={{ view: '', q: '', counted: `${by}:${key ?? ''}` }} title={key ?? undefined}>
            {key === null ? `No ${by} recorded` : textOf(key)}
          </Link>
        )}
      />
    </div>
  );
  return (
    <div class="insights usage" aria-busy={isAwaited}>
      <Totals totals={totals} />
      <Heatmap key={days.groups.at(-1)?.key} {...days} />
      <div class="wide measure">
        <span class="muted">Compare by</span>
        <Choice
          label="Compare by"
          options={MEASURE_NAMES.map((each) => [each, MEASURES[each].label])}
          value={name}
          onChange={(chosen) => go({ measure: chosen }, 'replaceState')}
        />
      </div>
      <TimeChart report={periods} measure={measure} />
      {table('project', 'Project', projects, nameOf)}
      {table('model', 'Model', models)}
      {table('branch', 'Branch', branches)}
      {table('source', 'Assistant', sources, assistantOf)}
    </div>
  );
}

export function UsageView({ choices }: { choices?: Choices }): JSX.Element {
  const query = queryOf({ ...chosenFilters(), period: address.value.period });
  const { answer, error, isAwaited } = useAnswer<Usage>('usage', query);
  return (
    <div class="workspace">
      <FilterPanel choices={choices} error={error} />
      <Page name="Usage" id="usage">
        {!answer ? (
          <Unanswered error={error} />
        ) : answer.days.totals.sessions ? (
          <Charts {...answer} isAwaited={isAwaited} choices={choices} />
        ) : (
          <NoSessions choices={choices} />
        )}
      </Page>
    </div>
  );
}
