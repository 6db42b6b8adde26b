import {
  baseName,
  formatDuration,
  formatNumber,
  formatTokens,
  formatUsd,
  type Insights,
  inputOf,
  mainStep,
  plural,
  type Spend,
  totalTokens,
} from '@vibe-replay/model';
import type { JSX } from 'preact';
import { Icon } from '../controls/icon.tsx';
import { useSession } from '../data/context.ts';
import { type BarRow, BarTable } from './bar-table.tsx';
import { ContextChart } from './context-chart.tsx';
import { Totals } from './totals.tsx';

const totalOf = ({ tokens }: Spend): number => totalTokens(tokens);

const costOf = ({ costUsd, requests }: Spend): string =>
  costUsd !== null ? formatUsd(costUsd) : requests ? 'unpriced' : '–';

/** Bars show cost where every row has one, and tokens otherwise. */
function spendRows<Row extends Spend>(spends: Row[], cells: (spend: Row) => string[]): BarRow[] {
  const priced = spends.every((spend) => spend.costUsd !== null || !spend.requests);
  return spends.map((spend) => ({
    label: spend.label,
    step: spend.step,
    value: priced ? (spend.costUsd ?? 0) : totalOf(spend),
    cells: cells(spend),
  }));
}

function Tasks({ byTask }: Insights): JSX.Element {
  const { tokens, activeMs } = useSession().entry.stats;
  const time = (ms: number | null): string[] => (activeMs === null ? [] : [ms === null ? '–' : formatDuration(ms)]);
  const timeColumn = activeMs === null ? [] : ['Time'];
  if (!tokens) {
    const rows = byTask.map((each) => ({
      ...each,
      value: activeMs ? (each.activeMs ?? 0) : each.calls,
      cells: [formatNumber(each.calls), ...time(each.activeMs)],
    }));
    return (
      <BarTable
        title={activeMs ? 'Time by task' : 'Calls by task'}
        columns={['Task', 'Calls', ...timeColumn]}
        noun="tasks"
        rows={rows}
      />
    );
  }
  const rows = spendRows(byTask, (each) => [
    ...time(each.activeMs),
    each.requests ? formatTokens(totalOf(each)) : '–',
    costOf(each),
  ]);
  return (
    <BarTable
      title="Cost and time by task"
      columns={['Task', ...timeColumn, 'Tokens', 'Cost']}
      noun="tasks"
      rows={rows}
    />
  );
}

function Sections({ insights }: { insights: Insights }): JSX.Element {
  const { tasks, subagentCalls } = useSession().entry.overview;
  const { byModel, byAgent, tools, slowest } = insights;
  const inAndOut = (spend: Spend): string[] => [
    formatTokens(inputOf(spend.tokens)),
    formatTokens(spend.tokens.output),
    costOf(spend),
  ];
  const failures = tools.reduce((sum, tool) => sum + tool.failures, 0);
  return (
    <div class="insights">
      <Totals cache={insights.cache} />
      <ContextChart {...insights} lastStep={mainStep(tasks.at(-1)?.lastStep ?? '1')} />
      <div>
        <Tasks {...insights} />
        <BarTable
          title="Cost by model"
          columns={['Model', 'In', 'Out', 'Cost']}
          noun="models"
          rows={spendRows(byModel, inAndOut)}
        />
        <BarTable
          title="Cost by sub-agent"
          columns={['Agent', 'In', 'Out', 'Cost']}
          noun="agents"
          rows={spendRows(byAgent, inAndOut)}
        />
      </div>
      <div>
        <BarTable
          title="Tools"
          columns={['Tool', 'Calls', 'Failed']}
          noun="tools"
          note={[
            subagentCalls && `With the ${plural(subagentCalls, 'call')} that sub-agents made.`,
            failures && `${plural(failures, 'call')} failed or were rejected. A tool with failures leads to its first.`,
          ]
            .filter(Boolean)
            .join(' ')}
          rows={tools.map(({ name, kind, calls, failures: failed, step }) => ({
            label: [<Icon name={kind} />, name],
            step,
            value: calls,
            failed,
            cells: [formatNumber(calls), <span class={failed ? 'failed' : 'muted'}>{formatNumber(failed)}</span>],
          }))}
        />
        <BarTable
          title="Slowest calls"
          columns={['Call', 'Time']}
          noun="calls"
          note="A call’s time includes any wait for approval."
          rows={slowest.map(({ kind, verb, target, isPath, step, durationMs }) => ({
            label: [<Icon name={kind} />, `${verb} ${isPath ? baseName(target) : target}`.trim()],
            step,
            value: durationMs,
            cells: [formatDuration(durationMs)],
          }))}
        />
      </div>
    </div>
  );
}

export function InsightsView(): JSX.Element | null {
  const insights = useSession().read('insights');
  return insights ? <Sections insights={insights} /> : null;
}
