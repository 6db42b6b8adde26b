import { chapterAt } from '@vibe-replay/model';
import type { JSX } from 'preact';
import { SideList } from '../shell/side-list.tsx';
import { ChapterLabel, troubleIn, wordFor } from './chapter-label.tsx';
import type { Reader } from './reader.ts';

const currentChapter = (reader: Reader): number =>
  chapterAt(reader.session.entry.overview.chapters, reader.current.value?.step ?? '1');

export function Outline({ reader }: { reader: Reader }): JSX.Element {
  const { chapters } = reader.session.entry.overview;
  return (
    <SideList
      label="Chapters"
      count={chapters.length}
      current={currentChapter(reader)}
      onChoose={(index) => reader.scrubTo(chapters[index]?.step ?? '1')}
    >
      {(index) => <ChapterLabel index={index} />}
    </SideList>
  );
}

/** A phone's menu holds this many chapters on either side of the current one. */
const MENU_REACH = 200;

/** The outline on a phone. */
export function ChapterMenu({ reader }: { reader: Reader }): JSX.Element {
  const { overview } = reader.session.entry;
  const current = currentChapter(reader);
  return (
    <select
      aria-label="Chapter"
      value={overview.chapters[current]?.step}
      onChange={(event) => reader.scrubTo(event.currentTarget.value)}
    >
      {overview.chapters.map(({ step, title }, index) => {
        const [trouble] = troubleIn(overview, index);
        return (
          Math.abs(index - current) <= MENU_REACH && (
            <option key={step} value={step}>
              {index + 1}. {title} {trouble && `(${wordFor(trouble)})`}
            </option>
          )
        );
      })}
    </select>
  );
}
