import { formatNumber } from '@vibe-replay/model';
import type { ComponentChildren, JSX } from 'preact';
import { useContext, useState } from 'preact/hooks';
import { Printing } from '../data/context.ts';
import { IconButton } from './icon.tsx';

const PAGE_SIZE = 30;

interface Props<Item> {
  items: Item[];
  /** How many are shown until more are asked for. */
  first: number;
  /** In the plural. */
  noun: string;
  children(items: Item[], offset: number): ComponentChildren;
}

/** The start of a list, then the rest a page at a time, so that no session makes the page heavy. */
export function Paged<Item>({ items, first, noun, children }: Props<Item>): JSX.Element {
  const [page, setPage] = useState<number | null>(null);
  if (useContext(Printing) || items.length <= first + 1) return <>{children(items, 0)}</>;
  const start = (page ?? 0) * PAGE_SIZE;
  const end = Math.min(items.length, page === null ? first : start + PAGE_SIZE);
  return (
    <>
      {children(items.slice(start, end), start)}
      <div class="pager">
        <button
          type="button"
          class="text-button"
          aria-expanded={page !== null}
          onClick={() => setPage(page === null ? 0 : null)}
        >
          {page === null ? `Show all ${formatNumber(items.length)} ${noun}` : 'Show fewer'}
        </button>
        {page !== null && items.length > PAGE_SIZE && (
          <>
            <span>
              {formatNumber(start + 1)}–{formatNumber(end)} of {formatNumber(items.length)}
            </span>
            <IconButton
              icon="previous"
              label={`Earlier ${noun}`}
              disabled={page === 0}
              onClick={() => setPage(page - 1)}
            />
            <IconButton
              icon="next"
              label={`Later ${noun}`}
              disabled={end === items.length}
              onClick={() => setPage(page + 1)}
            />
          </>
        )}
      </div>
    </>
  );
}
