import { plural } from '@vibe-replay/model';
import type { JSX } from 'preact';
import { SideList } from '../shell/side-list.tsx';
import type { Search } from './search.ts';
import type { Hit } from './search.worker.ts';

export const Excerpt = ({ excerpt: [before, match, after] }: Hit): JSX.Element => (
  <span class="clamped excerpt">
    {before}
    <mark>{match}</mark>
    {after}
  </span>
);

const Result = (hit: Hit): JSX.Element => (
  <span>
    <span class="muted clamped">
      {hit.step} · {hit.label}
    </span>
    <Excerpt {...hit} />
  </span>
);

export function SearchResults({ search }: { search: Search }): JSX.Element {
  const hits = search.hits.value;
  const heading = hits.length
    ? `Found in ${plural(hits.length, 'place')}`
    : search.searching.value
      ? 'Searching…'
      : 'Not found in any step';
  return (
    <SideList
      label="Search results"
      heading={heading}
      count={hits.length}
      current={search.visit.value?.index ?? 0}
      onChoose={(index) => search.goTo(index)}
    >
      {(index) => hits[index] && <Result {...hits[index]} />}
    </SideList>
  );
}
