import { useSignalEffect } from '@preact/signals';
import { oneLine, searchText } from '@vibe-replay/model';
import type { JSX } from 'preact';
import { useEffect, useLayoutEffect } from 'preact/hooks';
import { SearchResults } from '../search/results.tsx';
import type { Search } from '../search/search.ts';
import { isNarrow } from '../shell/narrow.ts';
import { hashOf, reflect, route } from '../shell/route.ts';
import { ChapterMenu, Outline } from './outline.tsx';
import type { Reader } from './reader.ts';
import { focusSteps, useReplayKeys } from './replay-keys.ts';
import { StepList } from './step-list.tsx';
import { Transport } from './transport.tsx';

/** Tells a screen reader where the keys have moved to, since focus stays on the list. */
function Announcement({ reader }: { reader: Reader }): JSX.Element {
  const row = reader.current.value;
  const event =
    row && reader.scrollRequest.value && !reader.playbackState.value.playing && reader.session.eventAt(row.at);
  return (
    <p class="unseen" aria-live="polite">
      {event &&
        `Step ${row.step}, ${event.type === 'tool' ? `${event.name} ${event.outcome}` : event.type}: ${oneLine(searchText(event), 80)}`}
    </p>
  );
}

export function ReplayView({ reader, search }: { reader: Reader; search: Search }): JSX.Element {
  const narrow = isNarrow();
  const wanted = route.value;
  const hasSteps = reader.index.value.steps.length > 0;
  useReplayKeys(reader);
  useLayoutEffect(() => {
    if (hasSteps && wanted.step) reader.reveal(wanted.step);
    if (hasSteps && (wanted.step || document.activeElement === document.body)) focusSteps();
  }, [wanted, hasSteps, reader]);
  useSignalEffect(() => {
    const step = reader.current.value?.step;
    if (step && (reader.position.value > 0 || reader.scrollRequest.value)) reflect(hashOf({ step }));
  });
  useEffect(() => () => reader.playback.set({ playing: false }), [reader]);
  return (
    <main class="replay">
      {narrow ? (
        <div class="list-bar">
          <ChapterMenu reader={reader} />
        </div>
      ) : search.query.value ? (
        <SearchResults search={search} />
      ) : (
        <Outline reader={reader} />
      )}
      {reader.session.entry.chunks.length ? (
        <StepList reader={reader} search={search} />
      ) : (
        <p class="steps empty">This session has no steps.</p>
      )}
      <Transport reader={reader} />
      <Announcement reader={reader} />
    </main>
  );
}
