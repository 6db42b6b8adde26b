import { useComputed } from '@preact/signals';
import { baseName, plural, type SessionEvent } from '@vibe-replay/model';
import { MARKS } from '@vibe-replay/replay-file';
import type { JSX } from 'preact';
import { memo } from 'preact/compat';
import { StepComments } from '../comments/step-comments.tsx';
import { copyLink } from '../controls/copy.tsx';
import { Place, Sought, TabIndex } from '../data/context.ts';
import type { Reader } from '../replay/reader.ts';
import type { Row } from '../replay/rows.ts';
import { Excerpt } from '../search/results.tsx';
import type { Search } from '../search/search.ts';
import { StepActions, stepsOfRow } from '../share/step-actions.tsx';
import { Caption, Report } from './call-bodies.tsx';
import { Fold, type FoldState } from './fold.tsx';
import { Step } from './step.tsx';

const NAMED_IN_GROUP = 8;

function Group({ row, reader, state }: { row: Row; reader: Reader; state: FoldState }): JSX.Element {
  const reads = reader.index.value.marks.slice(row.at, row.at + row.count).split(MARKS.read).length - 1;
  const searches = row.count - reads;
  const label = [reads && `Read ${plural(reads, 'file')}`, searches && plural(searches, 'search', 'searches')];
  const names = Array.from({ length: Math.min(row.count, NAMED_IN_GROUP) }, (_, offset) => {
    const call = reader.session.eventAt(row.at + offset);
    return call?.type !== 'tool'
      ? ''
      : call.kind === 'read'
        ? baseName(call.path)
        : call.kind === 'search'
          ? call.pattern
          : '';
  });
  const line = [
    <span class="verb">{label.filter(Boolean).join(', ')}</span>,
    <span class="result">{!state.open && [...new Set(names)].filter(Boolean).join(', ').slice(0, 300)}</span>,
  ];
  return <Fold state={state} icon={reads ? 'read' : 'search'} line={line} body={() => null} />;
}

const End = ({ event }: { event: SessionEvent }): JSX.Element => (
  <div class="fold-body">
    {event.type === 'tool' ? (
      <Report call={event} />
    ) : (
      <Caption>End of the {event.type === 'abandoned' ? 'abandoned branch' : 'sub-agent'}</Caption>
    )}
  </div>
);

interface Props {
  row: Row;
  reader: Reader;
  search: Search;
}

function StepRowView({ row, reader, search }: Props): JSX.Element {
  // Computed apart, so that moving or folding renders only the rows that it changes.
  const isCurrent = useComputed(() => reader.current.value?.key === row.key).value;
  const open = useComputed(() => reader.isOpen(row.key, row.at)).value;
  const hit = useComputed(() => (search.visit.value?.key === row.key ? search.visit.value.hit : null)).value;
  const sought = hit && search.pattern.value;
  const event = reader.session.eventAt(row.at);
  const state = { open, toggle: () => reader.toggle(row) };
  const select = (): void => {
    if (!reader.playbackState.value.playing) reader.select(row);
  };
  // An open group's steps, and a fold's end, have rows of their own.
  const steps = row.kind === 'end' || (row.kind === 'group' && open) ? [] : stepsOfRow(reader, row);
  const classes = [
    'row',
    `row-${row.kind === 'event' ? event?.type : row.kind}`,
    isCurrent && 'current',
    row.inGroup && 'in-group',
    row.depth && 'nested',
  ];
  return (
    <article
      class={classes.filter(Boolean).join(' ')}
      style={{ '--depth': Math.min(row.depth, 4) }}
      data-key={row.key}
      aria-label={`${row.kind === 'end' ? 'End of step' : 'Step'} ${row.step}`}
      aria-current={isCurrent ? 'step' : undefined}
      onPointerDown={(event) => event.pointerType === 'mouse' && select()}
      // A finger that comes down may be about to scroll, so only its tap selects.
      onClickCapture={select}
    >
      {row.kind !== 'end' && !(row.kind === 'group' && open) && (
        <button
          type="button"
          class="step-number"
          tabIndex={-1}
          title="Copy a link to this step"
          onClick={() => copyLink(row.step)}
        >
          {row.step}
        </button>
      )}
      {isCurrent && steps.length > 0 && <StepActions reader={reader} />}
      <div class="row-content">
        {event && hit && search.isOutOfSight.value && <Excerpt {...hit} />}
        <TabIndex.Provider value={isCurrent ? 0 : -1}>
          <Sought.Provider value={sought}>
            <Place.Provider value={`${reader.session.number} ${row.key}`}>
              {!event ? (
                <div class="fold-line" />
              ) : row.kind === 'group' ? (
                <Group row={row} reader={reader} state={state} />
              ) : row.kind === 'end' ? (
                <End event={event} />
              ) : (
                <Step
                  event={event}
                  state={state}
                  contents={reader.index.value.folds[row.step]}
                  tests={reader.index.value.tests[row.step]}
                />
              )}
            </Place.Provider>
          </Sought.Provider>
          {event && <StepComments steps={steps} event={event} isFolded={row.kind === 'event' && !open} />}
        </TabIndex.Provider>
      </div>
    </article>
  );
}

export const StepRow = memo(StepRowView, (a, b) =>
  (['key', 'at', 'count', 'inGroup', 'depth'] as const).every((field) => a.row[field] === b.row[field]),
);
