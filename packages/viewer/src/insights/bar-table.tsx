import type { ComponentChildren, JSX } from 'preact';
import { Paged } from '../controls/paged.tsx';
import { StepLink } from '../shell/step-link.tsx';

export interface BarRow {
  label: ComponentChildren;
  step: string | null;
  value: number;
  /** The part of `value` that failed. */
  failed?: number;
  cells: ComponentChildren[];
}

interface Props {
  title: string;
  /** The heading of the labels, then those of the cells. */
  columns: string[];
  noun: string;
  rows: BarRow[];
  note?: string;
}

/** A bar chart that is its own text equivalent: a table whose rows lead to steps. */
export function BarTable({ title, columns: [first, ...columns], noun, rows, note }: Props): JSX.Element | null {
  const largest = rows.reduce((most, row) => Math.max(most, row.value), 0) || 1;
  const width = (value: number): string => `${value && Math.max(1, (value / largest) * 100)}%`;
  if (!rows.length) return null;
  return (
    <section aria-label={title}>
      <h2>{title}</h2>
      <Paged items={rows} first={8} noun={noun}>
        {(shown) => (
          <table class="bars">
            <thead>
              <tr>
                <th scope="col">{first}</th>
                {columns.map((column) => (
                  <th key={column} scope="col">
                    {column}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {shown.map(({ label, step, value, failed = 0, cells }, index) => (
                <tr key={index}>
                  <th scope="row">
                    {step ? <StepLink step={step}>{label}</StepLink> : <span>{label}</span>}
                    <svg aria-hidden="true">
                      <rect width={width(value)} height="4" rx="2" />
                      {failed > 0 && <rect class="failed" width={width(failed)} height="4" rx="2" />}
                    </svg>
                  </th>
                  {cells.map((cell, column) => (
                    <td key={column} data-label={columns[column]}>
                      {cell}
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        )}
      </Paged>
      {note && <p class="caption">{note}</p>}
    </section>
  );
}
