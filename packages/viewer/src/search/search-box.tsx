import { useSignal } from '@preact/signals';
import { formatNumber } from '@vibe-replay/model';
import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { Icon, IconButton } from '../controls/icon.tsx';
import { focusSteps } from '../replay/replay-keys.ts';
import { useKeys } from '../shell/keys.ts';
import type { Search } from './search.ts';

const TYPING_PAUSE_MS = 120;

function tally({ hits, visit, searching }: Search): string {
  if (!hits.value.length) return searching.value ? 'Searching' : 'No match';
  return `${formatNumber((visit.value?.index ?? 0) + 1)} of ${formatNumber(hits.value.length)}${searching.value ? '+' : ''}`;
}

export function SearchBox({ search }: { search: Search }): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  const timer = useRef<number | undefined>(undefined);
  const cameFrom = useRef<Element | null>(null);
  const expanded = useSignal(false);
  const open = (): void => {
    cameFrom.current = document.activeElement;
    expanded.value = true;
    // On a phone the field is hidden until now, and must take focus within the tap to bring up the keyboard.
    input.current?.parentElement?.classList.add('expanded');
    input.current?.focus();
    input.current?.select();
  };
  const close = (): void => {
    clearTimeout(timer.current);
    if (input.current) input.current.value = '';
    input.current?.blur();
    if (!search.visit.value && cameFrom.current instanceof HTMLElement && cameFrom.current.tabIndex >= 0)
      cameFrom.current.focus();
    else focusSteps();
    expanded.value = false;
    search.close();
  };
  const typed = (): string => (input.current?.value.trim() ? input.current.value : '');
  const onInput = (): void => {
    clearTimeout(timer.current);
    timer.current = window.setTimeout(() => search.start(typed()), TYPING_PAUSE_MS);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === 'Escape') close();
    if (event.key !== 'Enter' || event.isComposing) return;
    clearTimeout(timer.current);
    if (typed() === search.query.value) search.move(event.shiftKey ? -1 : 1);
    else search.start(typed());
  };
  const query = search.query.value;
  // A link can start or drop a search too.
  useEffect(() => {
    if (input.current && input.current !== document.activeElement) input.current.value = query;
  }, [query]);
  useKeys({ '/': open, ...(search.query.value && { Escape: close }) });
  const none = search.hits.value.length === 0;
  return (
    <>
      <IconButton icon="search" label="Open search" class="narrow-only" onClick={open} />
      <search class={expanded.value ? 'search search-frame expanded' : 'search search-frame'}>
        <Icon name="search" />
        <input
          ref={input}
          type="search"
          aria-label="Search"
          placeholder="Search"
          spellcheck={false}
          onFocus={() => {
            if (search.visit.value) search.wayBack = undefined;
          }}
          onInput={onInput}
          onKeyDown={onKeyDown}
        />
        <span class="tally" role="status">
          {search.query.value && tally(search)}
        </span>
        {search.query.value && (
          <>
            <IconButton icon="up" label="Previous match" disabled={none} onClick={() => search.move(-1)} />
            <IconButton icon="down" label="Next match" disabled={none} onClick={() => search.move(1)} />
          </>
        )}
        <IconButton icon="cross" label="Close search" class={search.query.value ? '' : 'narrow-only'} onClick={close} />
      </search>
    </>
  );
}
