import { type Chapter, mainStep, plural } from '@vibe-replay/model';
import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { Virtualizer, type VirtualizerHandle } from 'virtua';
import type { Reader } from './reader.ts';

function currentChapter(reader: Reader): number {
  const step = mainStep(reader.current.value?.step ?? '1');
  return Math.max(
    0,
    reader.session.entry.overview.chapters.findLastIndex((chapter) => mainStep(chapter.step) <= step),
  );
}

export function Outline({ reader }: { reader: Reader }): JSX.Element {
  const list = useRef<VirtualizerHandle>(null);
  const current = currentChapter(reader);
  useEffect(() => list.current?.scrollToIndex(current, { align: 'nearest' }), [current]);
  return (
    <nav class="side" aria-label="Chapters">
      <h2>Chapters</h2>
      <div class="scroller">
        <Virtualizer ref={list} data={reader.session.entry.overview.chapters} keepMounted={[current]}>
          {(chapter: Chapter, index: number) => (
            <button
              key={chapter.step}
              type="button"
              class="side-item"
              aria-current={index === current}
              tabIndex={index === current ? 0 : -1}
              onClick={() => reader.scrubTo(chapter.step)}
            >
              <span class="number">{index + 1}</span>
              <span>
                <span class="clamped">{chapter.title}</span>
                <span class="muted">
                  {chapter.calls > 0 && plural(chapter.calls, 'call')}
                  {chapter.failures > 0 && <span class="failed"> · {chapter.failures} failed</span>}
                </span>
              </span>
            </button>
          )}
        </Virtualizer>
      </div>
    </nav>
  );
}

/** The outline on a phone. */
export function ChapterMenu({ reader }: { reader: Reader }): JSX.Element {
  return (
    <select
      aria-label="Chapter"
      value={reader.session.entry.overview.chapters[currentChapter(reader)]?.step}
      onChange={(event) => reader.scrubTo(event.currentTarget.value)}
    >
      {reader.session.entry.overview.chapters.map((chapter, index) => (
        <option key={chapter.step} value={chapter.step}>
          {index + 1}. {chapter.title}
        </option>
      ))}
    </select>
  );
}
