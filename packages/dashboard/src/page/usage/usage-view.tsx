import type { Figures, UsageReport } from '@vibe-replay/history';
import { caveatsOf } from '@vibe-replay/history/caveats';
import { formatNumber, formatUsd, plural } from '@vibe-replay/model';
import { Choice } from '@vibe-replay/viewer/controls/choice.tsx';
import { Figure } from '@vibe-replay/viewer/controls/figure.tsx';
import { Icon } from '@vibe-replay/viewer/controls/icon.tsx';
import { Page } from '@vibe-replay/viewer/shell/page.tsx';
import type { JSX } from 'preact';
import type { Choices, Usage } from '../../api.ts';
import { address, go, queryOf } from '../address.ts';
import { chosenFilters, FilterPanel } from '../filter-panel.tsx';
import { Link } from '../link.tsx';
import { NoSessions } from '../no-sessions.tsx';
import { Unanswered } from '../notices.tsx';
import { projectNamer } from '../project-names.ts';
import { useAnswer } from '../use-answer.ts';
import { GroupTable } from './group-table.tsx';
import { Heatmap } from './heatmap.tsx';
import { activeText, MEASURES, type MeasureName } from './measures.ts';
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

function Charts({ days, periods, projects, models, isAwaited }: Usage & { isAwaited: boolean }): JSX.Element {
  const { totals } = days;
  const name =
    MEASURE_NAMES.find((each) => each === address.value.measure) ??
    (totals.costUsd ? 'cost' : totals.tokens ? 'tokens' : 'sessions');
  const measure = MEASURES[name];
  const ranked = ({ groups }: UsageReport): UsageReport['groups'] =>
    groups.toSorted((a, b) => (measure.amountOf(b) ?? -1) - (measure.amountOf(a) ?? -1));
  const nameOf = projectNamer(projects.groups.flatMap(({ key }) => key ?? []));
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
      <div>
        <GroupTable
          title="By project"
          kind="Project"
          groups={ranked(projects)}
          measure={measure}
          labelOf={(project) =>
            project ? (
              <Link class="quiet-link" to={{ view: '', q: '', project }} title={project}>
                {nameOf(project)}
              </Link>
            ) : (
              'No project'
            )
          }
        />
      </div>
      <div>
        <GroupTable
          title="By model"
          kind="Model"
          groups={ranked(models)}
          measure={measure}
          labelOf={(model) => <span title={model ?? undefined}>{model ?? 'No model recorded'}</span>}
        />
      </div>
    </div>
  );
}

export function UsageView({ choices }: { choices?: Choices }): JSX.Element {
  const { answer, error, isAwaited } = useAnswer<Usage>(
    'usage',
    queryOf({ ...chosenFilters(), period: address.value.period }),
  );
  return (
    <div class="workspace">
      <FilterPanel choices={choices} error={error} />
      <Page name="Usage" id="usage">
        {!answer ? (
          <Unanswered error={error} />
        ) : answer.days.totals.sessions ? (
          <Charts {...answer} isAwaited={isAwaited} />
        ) : (
          <NoSessions choices={choices} />
        )}
      </Page>
    </div>
  );
}
