import { untracked, useComputed } from '@preact/signals';
import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { Virtualizer, type VirtualizerHandle } from 'virtua';
import { useFoundMarks } from '../search/found-marks.ts';
import type { Search } from '../search/search.ts';
import { useCopy } from '../share/copy.ts';
import { scrollToTop, topOf, useLeft } from '../shell/left.ts';
import { StepRow } from '../steps/step-row.tsx';
import type { Reader } from './reader.ts';
import type { Row } from './rows.ts';

export const STEP_LIST_ID = 'steps';

/** Room above a step that was jumped to, so that it does not touch the header. */
const HEADROOM = 12;
/** The last row is in view before the list's padding is. */
const END_SLACK = 40;
const SCROLL_KEYS = ['PageUp', 'PageDown', 'ArrowUp', 'ArrowDown'];

/** Renders the rows that are on screen, and keeps the scroll position and the current row together. */
export function StepList({ reader, search }: { reader: Reader; search: Search }): JSX.Element {
  const scroller = useRef<HTMLElement>(null);
  const list = useRef<VirtualizerHandle>(null);
  /** Whether the reader, not the page, is the one scrolling. */
  const byHand = useRef(false);
  const all = reader.rows.value;
  const { playing } = reader.playbackState.value;
  const shown = playing ? reader.position.value + 1 : all.length;
  const wanted = useMemo(() => (shown < all.length ? all.slice(0, shown) : all), [all, shown]);
  const request = reader.scrollRequest.value;
  const current = reader.current.value;
  // A jump waits for its chunk, so that the rows around it have their true heights.
  const loaded = !!current && !!reader.session.eventAt(current.at);
  const handled = useRef<typeof request | undefined>(undefined);
  // Until then the old rows stay, since what a jump unfolds would shift them and have them all drawn again.
  const drawn = useRef(wanted);
  if (loaded || handled.current === request) drawn.current = wanted;
  const rows = drawn.current;

  // The row with the comment box stays mounted, or scrolling would turn the next letters into shortcuts.
  const { comments } = useCopy();
  const composingAt = useComputed(() => comments.composingAt(reader.session.number)).value;
  const composingRow = composingAt ? rows.findLastIndex((row) => row.kind !== 'end' && row.step === composingAt) : -1;
  useLayoutEffect(() => {
    if (composingAt) reader.playback.set({ playing: false });
  }, [composingAt, reader]);

  useLayoutEffect(() => {
    const handle = list.current;
    if (!handle || !loaded || handled.current === request) return;
    const returning = handled.current === undefined;
    handled.current = request;
    byHand.current = false;
    const top = request?.top;
    // A scroll position is good once: the reader moves on from it without a new request.
    if (request) request.top = undefined;
    if (scrollToTop(handle, rows, top)) return;
    const position = untracked(() => reader.position.value);
    const tall = handle.getItemSize(position) > handle.viewportSize;
    const align = returning || tall ? 'start' : (request?.align ?? 'start');
    handle.scrollToIndex(position, { align, offset: align === 'start' ? -HEADROOM : 0 });
  }, [request, loaded, reader]);

  const isScrolledToEnd = (): boolean => {
    const handle = list.current;
    return !!handle && handle.scrollOffset + handle.viewportSize >= handle.scrollSize - END_SLACK;
  };

  useLayoutEffect(() => {
    reader.isAtEnd = () => (byHand.current ? isScrolledToEnd() : reader.current.value === reader.rows.value.at(-1));
    return () => {
      reader.isAtEnd = undefined;
    };
  }, [reader]);

  const takeOver = (): void => {
    byHand.current = true;
    reader.following.value = false;
  };

  const onScroll = (offset: number): void => {
    const handle = list.current;
    if (!handle || !byHand.current || playing) return;
    const first = handle.findItemIndex(offset + HEADROOM);
    const position = reader.position.value;
    const atEnd = offset > 0 && isScrolledToEnd();
    if (atEnd) reader.hasNewSteps.value = false;
    if (position < first || position > handle.findItemIndex(offset + handle.viewportSize)) {
      reader.moveTo(atEnd ? rows.length - 1 : first, null);
    }
  };

  useLeft(() => ({ reading: reader.reading, top: topOf(list.current, drawn.current) }));
  useFoundMarks(scroller, search, (top) => scrollToTop(list.current, drawn.current, top));

  return (
    <section
      ref={scroller}
      id={STEP_LIST_ID}
      class={`steps scroller ${playing ? 'playing' : ''}`}
      aria-label="Steps"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the list scrolls, and is the tab stop for all of its steps
      tabIndex={0}
      onWheel={takeOver}
      onTouchMove={takeOver}
      onPointerDown={(event) => event.target === scroller.current && takeOver()}
      onKeyDown={(event) => SCROLL_KEYS.includes(event.key) && takeOver()}
    >
      <Virtualizer
        ref={list}
        data={rows}
        bufferSize={100}
        itemSize={56}
        keepMounted={composingRow < 0 ? undefined : [composingRow]}
        onScroll={onScroll}
      >
        {(row: Row) => <StepRow key={row.key} row={row} reader={reader} search={search} />}
      </Virtualizer>
    </section>
  );
}
