import { useSignalEffect } from '@preact/signals';
import { mainStep, oneLine, plural, searchText } from '@vibe-replay/model';
import { MARKS } from '@vibe-replay/replay-file';
import type { JSX } from 'preact';
import { useEffect, useLayoutEffect } from 'preact/hooks';
import { IconButton } from '../controls/icon.tsx';
import { SearchResults } from '../search/results.tsx';
import type { Search } from '../search/search.ts';
import { ContinueDialog } from '../share/continue-dialog.tsx';
import { isNarrow } from '../shell/narrow.ts';
import { hashOf, reflect, route } from '../shell/route.ts';
import { Filters } from './filters.tsx';
import { Outline, TaskMenu } from './outline.tsx';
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

/** Says what a filter has left, above all when that is nothing but the prompts. */
function Shown({ reader }: { reader: Reader }): JSX.Element {
  const filter = reader.filter.value;
  const { marks, steps } = reader.index.value;
  if (filter === 'everything')
    return <p class="muted">{steps.length > 0 && plural(mainStep(steps.at(-1) ?? ''), 'step')}</p>;
  const count = reader.rows.value.filter(({ at }) => marks[at] !== MARKS.prompt && marks[at] !== MARKS.command).length;
  const noun = {
    conversation: ['reply', 'replies'],
    edits: ['edit', 'edits'],
    failures: ['failure or stop', 'failures and stops'],
  }[filter];
  return <p class="muted">{plural(count, noun[0] ?? '', noun[1])}, with the prompts</p>;
}

interface Props {
  reader: Reader;
  search: Search;
  /** Stands in for the session's own tasks: the side list, or on a phone the menu. */
  tasks?: JSX.Element;
}

export function ReplayView({ reader, search, tasks }: Props): JSX.Element {
  const narrow = isNarrow();
  const wanted = route.value;
  const hasSteps = reader.index.value.steps.length > 0;
  useReplayKeys(reader);
  useLayoutEffect(() => {
    if (!hasSteps) return;
    const { step, find, left } = wanted;
    if (left?.reading) reader.returnTo(left.reading, left.top);
    else if (step) reader.reveal(step);
    if (step && find) search.showIn(step, find);
    if (!document.activeElement?.closest('search')) focusSteps();
  }, [wanted, hasSteps, reader, search]);
  useSignalEffect(() => {
    // The history keeps all of this beside the address.
    void reader.reading;
    const step = reader.current.value?.step;
    if (step) reflect(hashOf(reader.position.value > 0 || reader.scrollRequest.value ? { step } : {}));
  });
  useEffect(() => () => reader.playback.set({ playing: false }), [reader]);
  return (
    <main class="replay" aria-label="Replay">
      {!narrow && (search.query.value ? <SearchResults search={search} /> : (tasks ?? <Outline reader={reader} />))}
      <div class="toolbar">
        {narrow ? (tasks ?? <TaskMenu reader={reader} />) : <Shown reader={reader} />}
        <Filters reader={reader} />
        {reader.troubleStops.value.size > 0 && (
          <IconButton icon="warning" label="Next trouble" onClick={() => reader.moveByTrouble(1)} />
        )}
      </div>
      {reader.session.entry.chunks.length ? (
        <StepList reader={reader} search={search} />
      ) : (
        <p class="steps empty">This session has no steps.</p>
      )}
      <Transport reader={reader} />
      <Announcement reader={reader} />
      {reader.continuing.value && (
        <ContinueDialog
          step={reader.continuing.value}
          onClose={() => {
            reader.continuing.value = null;
          }}
        />
      )}
    </main>
  );
}
