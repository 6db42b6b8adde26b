import { oneLine } from '@vibe-replay/model';
import { useEffect, useLayoutEffect } from 'preact/hooks';
import { waitForTyping } from '../comments/typing.ts';
import type { Reader } from '../replay/reader.ts';
import type { Search } from '../search/search.ts';
import { hashOf, reflect } from '../shell/route.ts';
import { useCopy } from './copy.ts';

/** Keeps a session's views, its search, the address and the tab's title in step with the reader's copy. */
export function useEdits(reader: Reader, search: Search): void {
  const copy = useCopy();
  const { shown, replay } = copy;
  useLayoutEffect(
    () =>
      shown.watch(async (hasGrown) => {
        await reader.update(hasGrown, async (next) => {
          if (hasGrown) await waitForTyping(copy, reader, next);
          await copy.comments.place();
        });
        if (hasGrown) return;
        search.refresh();
        // A file's name may have been masked.
        if (location.hash.startsWith('#file=')) reflect(hashOf({ view: 'changes' }));
      }),
    [copy, shown, reader, search],
  );
  // An encrypted replay keeps its neutral title, and the dashboard names its own tabs.
  useEffect(() => {
    const { title } = shown.manifest.review ?? shown.manifest.sessions[0]?.header ?? {};
    if (title && !replay.cipher && !replay.isServed) document.title = oneLine(title, 200);
  }, [shown, replay, reader.session.entry]);
}
