import { type Chapter, chapterAt, isUnresolved, type Overview, plural, type Trouble } from '@vibe-replay/model';
import type { JSX } from 'preact';
import { Icon } from '../controls/icon.tsx';
import { useSession } from '../data/context.ts';

const byChapter = new WeakMap<Overview, Trouble[][]>();

/** The trouble that each chapter has some part of. */
export function troubleIn(overview: Overview, index: number): Trouble[] {
  if (!byChapter.has(overview)) {
    const lists = overview.chapters.map((): Trouble[] => []);
    for (const trouble of overview.trouble) {
      for (const chapter of new Set(trouble.steps.map((step) => chapterAt(overview.chapters, step))))
        lists[chapter]?.push(trouble);
    }
    byChapter.set(overview, lists);
  }
  return byChapter.get(overview)?.[index] ?? [];
}

const CHECK_WORDS = { test: 'tests failed', lint: 'lint failed', build: 'build failed', commit: 'commit failed' };
const WORDS = { stopped: 'stopped', editsMissed: 'edits missed', apiError: 'API error' };

export const wordFor = (trouble: Trouble): string =>
  trouble.kind === 'struggle' ? CHECK_WORDS[trouble.check] : WORDS[trouble.kind];

/** A chapter's number, title, size and trouble, as the outline and the overview both show them. */
export function ChapterLabel({ index }: { index: number }): JSX.Element {
  const { overview } = useSession().entry;
  const { title, calls } = overview.chapters[index] as Chapter;
  const trouble = troubleIn(overview, index);
  return (
    <>
      <span class="number">{index + 1}</span>
      <span>
        <span class="clamped">{title}</span>
        <span class="chapter-facts">
          {calls > 0 && <span class="muted">{plural(calls, 'call')}</span>}
          {trouble.length > 0 && (
            <span class={trouble.some(isUnresolved) ? 'failed' : 'stopped'}>
              <Icon name="warning" /> {[...new Set(trouble.map(wordFor))].join(', ')}
            </span>
          )}
        </span>
      </span>
    </>
  );
}
