import type { UsageReport } from '@vibe-replay/history';
import { BarTable } from '@vibe-replay/viewer/insights/bar-table.tsx';
import type { ComponentChildren, JSX } from 'preact';
import { MEASURES, type Measure } from './measures.ts';

interface Props {
  title: string;
  /** What a row is, as a heading. */
  kind: string;
  groups: UsageReport['groups'];
  /** Sets the length of the bars. */
  measure: Measure;
  labelOf(key: string | null): ComponentChildren;
}

const COLUMNS = [MEASURES.sessions, MEASURES.tokens, MEASURES.cost];

export const GroupTable = ({ title, kind, groups, measure, labelOf }: Props): JSX.Element => (
  <BarTable
    title={title}
    columns={[kind, ...COLUMNS.map(({ label }) => label)]}
    noun={kind.toLowerCase() + (kind.endsWith('ch') ? 'es' : 's')}
    rows={groups.map((group) => ({
      label: labelOf(group.key),
      step: null,
      value: measure.amountOf(group) ?? 0,
      cells: COLUMNS.map((column) => (
        <span class={column.amountOf(group) === null ? 'muted' : undefined}>{column.text(group)}</span>
      )),
    }))}
  />
);
