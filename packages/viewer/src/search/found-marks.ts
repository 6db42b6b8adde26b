import { literalPattern } from '@vibe-replay/model';
import type { RefObject } from 'preact';
import { useEffect } from 'preact/hooks';
import type { Search } from './search.ts';

const MAX_MARKS_IN_ROW = 500;
/** How long after a jump the first match is kept in view, while the rows around it settle. */
const SETTLE_MS = 500;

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

function bringIntoView(range: Range, scroller: HTMLElement): void {
  const found = range.getBoundingClientRect();
  const frame = scroller.getBoundingClientRect();
  if (found.height && (found.top < frame.top || found.bottom > frame.bottom - 40)) {
    scroller.scrollTop += found.top - frame.top - frame.height / 3;
  }
}

/** Marks what is being searched for in the rows on screen, without touching their elements. */
export function useFoundMarks(scroller: RefObject<HTMLElement | null>, search: Search): void {
  const query = search.query.value;
  const visit = search.visit.value;
  useEffect(() => {
    const root = scroller.current;
    if (!root || !query) return;
    let frame = 0;
    let settledAt = Number.POSITIVE_INFINITY;
    const mark = (): void => {
      const rows = [...root.querySelectorAll<HTMLElement>('.row')].map((row) => ({
        isVisited: row.dataset.key === visit?.step,
        ranges: rangesIn(row.lastElementChild ?? row, query),
      }));
      CSS.highlights?.set('found', new Highlight(...rows.flatMap(({ ranges }) => ranges)));
      const first = rows.find(({ isVisited }) => isVisited)?.ranges[0];
      if (!first || performance.now() > settledAt) return;
      settledAt = Math.min(settledAt, performance.now() + SETTLE_MS);
      bringIntoView(first, root);
      schedule();
    };
    const schedule = (): void => {
      cancelAnimationFrame(frame);
      frame = requestAnimationFrame(mark);
    };
    search.withinStep = (by) => {
      const row = [...root.querySelectorAll<HTMLElement>('.row')].find((each) => each.dataset.key === visit?.step);
      const ranges = row ? rangesIn(row, query) : [];
      const { top, bottom } = root.getBoundingClientRect();
      const next =
        by > 0
          ? ranges.find((range) => range.getBoundingClientRect().bottom > bottom)
          : ranges.findLast((range) => range.getBoundingClientRect().top < top);
      settledAt = 0;
      if (next) bringIntoView(next, root);
      return !!next;
    };
    const observer = new MutationObserver(schedule);
    observer.observe(root, { childList: true, characterData: true, subtree: true });
    schedule();
    return () => {
      search.withinStep = () => false;
      observer.disconnect();
      cancelAnimationFrame(frame);
      CSS.highlights?.delete('found');
    };
  }, [scroller, search, query, visit]);
}
