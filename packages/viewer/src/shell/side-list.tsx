import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { Virtualizer, type VirtualizerHandle } from 'virtua';

interface Props {
  label: string;
  heading?: string;
  count: number;
  current: number;
  onChoose(index: number): void;
  children(index: number): ComponentChildren;
}

const FOLLOW_MS = 120;

/** The list beside a view. It is one tab stop, within which the arrow keys move. */
export function SideList({ label, heading = label, count, current, onChoose, children }: Props): JSX.Element {
  const list = useRef<VirtualizerHandle>(null);
  const nav = useRef<HTMLElement>(null);
  const indexes = useMemo(() => [...Array(count).keys()], [count]);
  const chosen = Math.min(current, count - 1);
  useEffect(() => {
    // After a far jump the view itself is drawn first.
    const delay = nav.current?.contains(document.activeElement) ? 0 : FOLLOW_MS;
    const timer = setTimeout(() => list.current?.scrollToIndex(chosen, { align: 'nearest' }), delay);
    return () => clearTimeout(timer);
  }, [chosen]);
  useLayoutEffect(() => {
    if (nav.current?.contains(document.activeElement))
      nav.current.querySelector<HTMLElement>('[aria-current=true]')?.focus({ preventScroll: true });
  }, [chosen]);
  const onKeyDown = (event: KeyboardEvent): void => {
    const next = chosen + ({ ArrowDown: 1, ArrowUp: -1 }[event.key] ?? Number.NaN);
    if (!(next >= 0 && next < count)) return;
    event.preventDefault();
    onChoose(next);
  };
  return (
    <nav ref={nav} class="side" aria-label={label} onKeyDown={onKeyDown}>
      <h2>{heading}</h2>
      <div class="scroller">
        <Virtualizer ref={list} data={indexes} keepMounted={count ? [chosen] : []}>
          {(index: number) => (
            <button
              key={index}
              type="button"
              class="side-item"
              aria-current={index === chosen}
              tabIndex={index === chosen ? 0 : -1}
              onClick={() => onChoose(index)}
            >
              {children(index)}
            </button>
          )}
        </Virtualizer>
      </div>
    </nav>
  );
}

/** A menu holds this many items on either side of the current one. */
const MENU_REACH = 200;

/** Stands in for the list on a phone. */
export function SideMenu({ label, count, current, onChoose, children }: Props): JSX.Element {
  const first = Math.max(0, current - MENU_REACH);
  return (
    <select aria-label={label} value={current} onChange={(event) => onChoose(Number(event.currentTarget.value))}>
      {Array.from({ length: Math.min(count, current + MENU_REACH) - first }, (_, index) => (
        <option key={first + index} value={first + index}>
          {children(first + index)}
        </option>
      ))}
    </select>
  );
}
