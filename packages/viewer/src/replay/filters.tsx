import type { JSX } from 'preact';
import { Choice } from '../controls/choice.tsx';
import { isNarrow } from '../shell/narrow.ts';
import type { Reader } from './reader.ts';
import type { Filter } from './rows.ts';

export const FILTERS: [Filter, string][] = [
  ['everything', 'Everything'],
  ['conversation', 'Conversation'],
  ['edits', 'Edits'],
  ['failures', 'Failures'],
];

export function Filters({ reader }: { reader: Reader }): JSX.Element {
  if (!isNarrow())
    return (
      <Choice
        label="Show"
        options={FILTERS}
        value={reader.filter.value}
        onChange={(filter) => reader.setFilter(filter)}
      />
    );
  return (
    <select
      aria-label="Show"
      value={reader.filter.value}
      onChange={(event) => reader.setFilter(event.currentTarget.value as Filter)}
    >
      {FILTERS.map(([filter, label]) => (
        <option key={filter} value={filter}>
          {label}
        </option>
      ))}
    </select>
  );
}
