import { literalPattern } from '@vibe-replay/model';
import type { RefObject } from 'preact';
import { useEffect } from 'preact/hooks';
import type { Left } from '../shell/left.ts';
import type { Search } from './search.ts';

const MAX_MARKS_IN_ROW = 500;
/** A match this near the list's lower edge counts as out of view. The list's padding lets any rise above it. */
const FOOTROOM = 20;

/** Matches in an element's text, even where they cross the spans of coloured code. */
function rangesIn(element: Element, query: string): Range[] {
  const nodes: { node: Node; start: number }[] = [];
  let text = '';
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    nodes.push({ node, start: text.length });
    text += node.nodeValue;
  }
  const ranges: Range[] = [];
  for (const { index, 0: match } of text.matchAll(literalPattern(query, 'gi'))) {
    const first = nodes.findLast(({ start }) => start <= index);
    const last = nodes.findLast(({ start }) => start < index + match.length);
    if (!first || !last || ranges.length >= MAX_MARKS_IN_ROW) break;
    const range = new Range();
    range.setStart(first.node, index - first.start);
    range.setEnd(last.node, index + match.length - last.start);
    ranges.push(range);
  }
  return ranges;
}

/** Drawn, and not in a summary line that is cut off, nor in the excerpt that stands in for such a match. */
function isReadable({ endContainer: { parentElement: parent } }: Range): boolean {
  if (!parent?.getClientRects().length || parent.closest('.excerpt')) return false;
  return !parent.closest('.fold-line') || parent.scrollWidth <= parent.clientWidth;
}

/** A block of lines that is far from the screen has a guessed height, so it stands for its matches until it is near. */
const boxOf = (range: Range): DOMRect =>
  (range.endContainer.parentElement?.closest('.far') ?? range).getBoundingClientRect();

/**
 * Marks what is being searched for in the rows on screen, without touching their elements. Rows and long texts find
 * their heights only as they come near, so the visited match is kept in view until the reader does something else.
 * The list must do that scrolling, since it would undo any other while it measures.
 */
export function useFoundMarks(
  scroller: RefObject<HTMLElement | null>,
  search: Search,
  scrollTo: (top: Left['top']) => void,
): void {
  const query = search.query.value;
  const visit = search.visit.value;
  useEffect(() => {
    const root = scroller.current;
    if (!root || !query) return;
    const { current, scrollRequest } = search.reader;
    /** Which of the visited row's matches is kept in view, and during which of the reader's moves. */
    let held = current.peek()?.key === visit?.key ? { nth: 0, during: scrollRequest.peek() } : null;
    let frame = 0;
    const visited = (): { row: Element | null; ranges: Range[] } => {
      const row = root.querySelector(`[data-key="${visit?.key}"] > .row-content`);
      return { row, ranges: row ? rangesIn(row, query).filter(isReadable) : [] };
    };
    /** -1 above the screen, 1 below it. */
    const sideOf = (found: Range): number => {
      const [{ top, bottom }, screen] = [boxOf(found), root.getBoundingClientRect()];
      return top < screen.top ? -1 : Number(bottom > screen.bottom - FOOTROOM);
    };
    const mark = (): void => {
      const all = [...root.querySelectorAll('.row-content')].flatMap((row) => rangesIn(row, query));
      CSS.highlights?.set('found', new Highlight(...all));
      const { row, ranges } = visited();
      if (!row || !visit) return;
      search.isOutOfSight.value = !ranges.length;
      const found = held && held.during === scrollRequest.peek() && ranges[held.nth];
      if (!found || !sideOf(found)) return;
      const offset = boxOf(found).top - row.getBoundingClientRect().top - root.clientHeight / 3;
      scrollTo({ key: visit.key, offset });
    };
    const schedule = (): void => {
      cancelAnimationFrame(frame);
      frame = requestAnimationFrame(mark);
    };
    search.withinStep = (by) => {
      const sides = visited().ranges.map(sideOf);
      const nth = by > 0 ? sides.indexOf(1) : sides.lastIndexOf(-1);
      if (nth < 0) return false;
      held = { nth, during: scrollRequest.peek() };
      mark();
      return true;
    };
    const listening = new AbortController();
    const release = (): void => {
      held = null;
    };
    for (const type of ['wheel', 'pointerdown', 'keydown'])
      root.addEventListener(type, release, { signal: listening.signal, passive: true });
    root.addEventListener('scroll', () => held && schedule(), listening);
    const observer = new MutationObserver(schedule);
    // The list writes each height that it measures into a style.
    observer.observe(root, { childList: true, characterData: true, attributeFilter: ['style'], subtree: true });
    schedule();
    return () => {
      search.withinStep = () => false;
      listening.abort();
      observer.disconnect();
      cancelAnimationFrame(frame);
      CSS.highlights?.delete('found');
    };
  }, [scroller, search, query, visit]);
}
