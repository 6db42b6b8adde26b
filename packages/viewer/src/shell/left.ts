import { useLayoutEffect } from 'preact/hooks';
import type { VirtualizerHandle } from 'virtua';
import type { Reading } from '../replay/reader.ts';

/** How a view was left. The browser's history keeps it beside the address, so it holds none of a session's text. */
export interface Left {
  /** The first row on screen, and how much of it was above the screen. */
  top?: { key: string; offset: number };
  /** The row that had the focus, and which of its links. */
  focus?: { key?: string; link: number };
  reading?: Reading;
}

let describe: (() => Left) | undefined;

export const howLeft = (): Left => describe?.() ?? {};

/** Lets the view on screen say how it stands. */
export function useLeft(describeView: () => Left): void {
  useLayoutEffect(() => {
    describe = describeView;
    return () => {
      describe = undefined;
    };
  });
}

export function topOf(list: VirtualizerHandle | null, rows: { key: string }[]): Left['top'] {
  const index = list?.findItemIndex(list.scrollOffset) ?? 0;
  const row = rows[index];
  return list && row ? { key: row.key, offset: list.scrollOffset - list.getItemOffset(index) } : undefined;
}

/** Gives whether that row is still there. */
export function scrollToTop(list: VirtualizerHandle | null, rows: { key: string }[], top: Left['top']): boolean {
  const index = top ? rows.findIndex(({ key }) => key === top.key) : -1;
  if (index >= 0) list?.scrollToIndex(index, { offset: top?.offset });
  return index >= 0;
}
