import { useComputed } from '@preact/signals';
import { formatNumber, plainText } from '@vibe-replay/model';
import { remarksOnFile } from '@vibe-replay/model/review';
import type { JSX } from 'preact';
import { memo } from 'preact/compat';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { Virtualizer, type VirtualizerHandle } from 'virtua';
import { Icon } from '../../controls/icon.tsx';
import { useCopy } from '../../share/copy.ts';
import { LineView } from '../../text/line-block.tsx';
import { Counts } from '../../text/line-counts.tsx';
import { PlainPath } from '../../text/path.tsx';
import { useReview } from '../review-data.ts';
import { coloursAt, LONGEST_LINE } from './colours.ts';
import { DIFF_ID, focusDiff } from './diff-keys.ts';
import { type DiffReader, HEADING, type Spot } from './diff-reader.ts';
import { type DiffRow, haveOneOrigin, numberOf } from './diff-rows.ts';
import { MarkOf, originOf } from './mark.tsx';

const LINE_HEIGHT = 20;
/** A change that is nearer than this to the screen's end is scrolled up, to show how it goes on. */
const ROWS_BELOW = 6;

interface RowProps extends Spot {
  reader: DiffReader;
  onPick(): void;
}

const useIsChosen = ({ reader, file, row }: RowProps): boolean =>
  useComputed(() => reader.chosen.value.file === file && reader.chosen.value.row === row).value;

function Heading(props: RowProps): JSX.Element | null {
  const { reader, file: number } = props;
  const file = useReview().entry.files[number];
  const isChosen = useIsChosen(props);
  if (!file) return null;
  const open = reader.isOpen(number);
  const toggle = (): void => {
    reader.toggle(number);
    focusDiff();
  };
  return (
    <h2 class="diff-heading" aria-current={isChosen ? 'location' : undefined}>
      <button type="button" tabIndex={-1} aria-expanded={file.rows ? open : undefined} onClick={toggle}>
        {file.rows > 0 && <Icon name={open ? 'down' : 'next'} />}
        <PlainPath path={file.path} />
        <Counts lines={file} />
        <span class="caption">{plainText(remarksOnFile(file).join(', '))}</span>
      </button>
    </h2>
  );
}

/** Names the tasks behind a hunk, so that the diff can be read without choosing a line. */
function HunkHeading({ rows, hunk }: { rows: DiffRow[]; hunk: DiffRow['hunk'] }): JSX.Element {
  const review = useReview();
  const tasks = useMemo(() => {
    const stops = rows.slice(hunk.start, hunk.end).filter(({ isStop }) => isStop);
    return [
      ...new Set(stops.flatMap(({ range }) => (range && originOf(range) === 'written' && review.taskOf(range)) || [])),
    ];
  }, [review, rows, hunk]);
  return <p class="hunk-heading">{tasks.map(({ number, title }) => `${number}. ${title}`).join('  ·  ') || '⋯'}</p>;
}

function LineRow(props: RowProps): JSX.Element {
  const { reader, file, row: at, onPick } = props;
  const review = useReview();
  const { comments } = useCopy();
  const [isWhole, setWhole] = useState(false);
  const isChosen = useIsChosen(props);
  const rows = review.rowsOf(file);
  const row = rows?.[at];
  const chosenOrigin = reader.chosenOrigin.value;
  if (!row) return <div class="diff-row" />;
  const { line, range, isStop } = row;
  if (!line) return <HunkHeading rows={rows} hunk={row.hunk} />;
  const session = isStop && review.sessionOf(range?.sessionId ?? null);
  const hasComments = session && comments.of(session.number).some(({ step }) => step === range?.step);
  const hidden = isWhole ? 0 : line.text.length - LONGEST_LINE;
  const pick = (): void => {
    // Selecting some code ends in a click too.
    if (!numberOf(row) || getSelection()?.isCollapsed === false) return;
    reader.choose({ file, row: at });
    onPick();
  };
  const isKin = range?.sessionId && haveOneOrigin(range, chosenOrigin);
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/noStaticElementInteractions: the list has the keys
    <div
      class={`diff-row lines diff numbered ${isKin ? 'kin' : ''}`}
      style={{ '--digits': Math.max(3, String(Math.abs(numberOf(rows.findLast(numberOf)) ?? 0)).length) }}
      data-origin={range && originOf(range)}
      aria-current={isChosen ? 'location' : undefined}
      onClick={pick}
    >
      <span class="gutter">{range && (isStop || isChosen) && <MarkOf range={range} />}</span>
      <LineView
        line={hidden > 0 ? { ...line, text: line.text.slice(0, LONGEST_LINE) } : line}
        syntax={line.kind === 'heading' ? [] : coloursAt(review, props)}
      />
      {hasComments && (
        <span class="commented stopped" role="img" aria-label="Has comments">
          <Icon name="comment" />
        </span>
      )}
      {hidden > 0 && (
        <button type="button" class="more" tabIndex={isChosen ? 0 : -1} onClick={() => setWhole(true)}>
          Show {formatNumber(hidden)} more characters
        </button>
      )}
    </div>
  );
}

const Row = memo(
  (props: RowProps) => (props.row === HEADING ? <Heading {...props} /> : <LineRow {...props} />),
  (a, b) => a.file === b.file && a.row === b.row,
);

interface Props {
  reader: DiffReader;
  /** Called when a line is clicked or tapped. */
  onPick(): void;
  onKeyDown(event: KeyboardEvent): void;
}

/** Every line is a row of its own, and only those on screen are drawn. */
export function DiffList({ reader, onPick, onKeyDown }: Props): JSX.Element {
  const list = useRef<VirtualizerHandle>(null);
  const length = reader.starts.value.at(-1) ?? 0;
  const positions = useMemo(() => [...Array(length).keys()], [length]);
  const request = reader.scrollRequest.value;
  const handled = useRef(request);
  const isTravelling = useRef(false);

  const isShown = (spot: Spot, rowsBelow = 0): boolean => {
    const handle = list.current;
    const position = reader.positionOf(spot);
    return (
      !!handle &&
      position >= handle.findItemIndex(handle.scrollOffset) &&
      position <= handle.findItemIndex(handle.scrollOffset + handle.viewportSize - rowsBelow * LINE_HEIGHT)
    );
  };

  useLayoutEffect(() => {
    if (!request || request === handled.current) return;
    handled.current = request;
    const { spot, align } = request;
    const position = reader.positionOf(spot);
    isTravelling.current = spot === reader.chosen.value && !isShown(spot);
    if (align !== 'around') list.current?.scrollToIndex(position, { align });
    else if (!isShown(spot, ROWS_BELOW))
      list.current?.scrollToIndex(position, { align: 'start', offset: -innerHeight / 4 });
  }, [request, reader]);

  const onScroll = (offset: number): void => {
    reader.top.value = reader.spotAt(list.current?.findItemIndex(offset + LINE_HEIGHT / 2) ?? 0);
    // On the way to a row it is not yet on screen, but the reader has not left it.
    const isHere = isShown(reader.chosen.value);
    isTravelling.current &&= !isHere;
    reader.isAway.value = !isHere && !isTravelling.current;
  };

  return (
    <section
      id={DIFF_ID}
      class="diffs scroller"
      aria-label="Diff"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and is the tab stop for all of its lines
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      <Virtualizer ref={list} data={positions} itemSize={LINE_HEIGHT} bufferSize={200} onScroll={onScroll}>
        {(position: number) => {
          const spot = reader.spotAt(position);
          return <Row key={`${spot.file} ${spot.row}`} {...spot} reader={reader} onPick={onPick} />;
        }}
      </Virtualizer>
    </section>
  );
}
