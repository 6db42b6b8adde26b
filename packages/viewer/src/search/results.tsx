import { plural } from '@vibe-replay/model';
import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { Virtualizer, type VirtualizerHandle } from 'virtua';
import type { Search } from './search.ts';
import type { Hit } from './search.worker.ts';

export function SearchResults({ search }: { search: Search }): JSX.Element {
  const list = useRef<VirtualizerHandle>(null);
  const hits = search.hits.value;
  const current = search.visit.value?.index ?? 0;
  useEffect(() => list.current?.scrollToIndex(current, { align: 'nearest' }), [current]);
  return (
    <nav class="side" aria-label="Search results">
      <h2>
        {hits.length
          ? `Found in ${plural(hits.length, 'step')}`
          : search.searching.value
            ? 'Searching…'
            : 'Not found in any step'}
      </h2>
      <div class="scroller">
        <Virtualizer ref={list} data={hits}>
          {({ step, label, excerpt: [before, match, after] }: Hit, index: number) => (
            <button
              key={step}
              type="button"
              class="side-item"
              aria-current={index === current}
              tabIndex={index === current ? 0 : -1}
              onClick={() => search.goTo(index)}
            >
              <span>
                <span class="muted clamped">
                  {step} · {label}
                </span>
                <span class="clamped excerpt">
                  {before}
                  <mark>{match}</mark>
                  {after}
                </span>
              </span>
            </button>
          )}
        </Virtualizer>
      </div>
    </nav>
  );
}
