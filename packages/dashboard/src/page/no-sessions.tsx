import type { JSX } from 'preact';
import type { Choices } from '../api.ts';
import { go } from './address.ts';
import { chosenFilters, NO_FILTERS } from './filter-panel.tsx';
import { Blank } from './notices.tsx';

/** Says why a view is empty, and what to do next. */
export function NoSessions({ choices, sought }: { choices?: Choices; sought?: string }): JSX.Element {
  const isFiltered = Object.keys(chosenFilters()).length > 0;
  if (!sought && !isFiltered)
    return (
      <Blank icon="overview" title="No sessions yet">
        <p>They appear here as soon as an assistant writes one. These places were searched:</p>
        <ul>
          {choices?.places.map((place) => (
            <li key={place}>
              <code>{place}</code>
            </li>
          ))}
        </ul>
      </Blank>
    );
  return (
    <Blank icon="search" title={sought ? `Nothing matches “${sought}”` : 'No session passes these filters'}>
      {sought && <p>A session must have every word. Try fewer, or the start of one.</p>}
      {isFiltered && (
        <button type="button" class="button" onClick={() => go(NO_FILTERS)}>
          Clear the filters
        </button>
      )}
    </Blank>
  );
}
