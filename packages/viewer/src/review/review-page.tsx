import { oneLine } from '@vibe-replay/model';
import { describeSize } from '@vibe-replay/model/review';
import type { JSX } from 'preact';
import { useEffect, useMemo } from 'preact/hooks';
import { Tabs } from '../controls/tabs.tsx';
import { SessionContext } from '../data/context.ts';
import type { ReplayData } from '../data/replay-data.ts';
import { SessionData } from '../data/session-data.ts';
import { Reader } from '../replay/reader.ts';
import { Search } from '../search/search.ts';
import { SearchBox } from '../search/search-box.tsx';
import { Copy, CopyContext, useCopy } from '../share/copy.ts';
import { useEdits } from '../share/use-edits.ts';
import { KEYS } from '../shell/help.tsx';
import { Page } from '../shell/page.tsx';
import { route } from '../shell/route.ts';
import { Title } from '../shell/title.tsx';
import { Damage, Overlays, Tools, useDialog } from '../shell/tools.tsx';
import { warmUpMarkdown } from '../text/markdown.tsx';
import { reviewAttachment } from './attachment.ts';
import { DIFF_KEYS } from './changes/diff-keys.ts';
import { DiffReader } from './changes/diff-reader.ts';
import { DiffView } from './changes/diff-view.tsx';
import { ReviewContext, ReviewData } from './review-data.ts';
import { ReviewOverview } from './review-overview.tsx';
import { ReviewReplay } from './review-replay.tsx';

const VIEWS = ['overview', 'changes', 'replay'] as const;
const VIEW_KEYS: typeof KEYS = [['1 2 3', 'Overview, Changes, Replay']];
const REPLAY_KEYS: typeof KEYS = [['[ ]', 'Previous or next session'], ...KEYS.slice(1)];

interface OpenSession {
  reader: Reader;
  search: Search;
}

function FollowEdits({ reader, search }: OpenSession): null {
  useEdits(reader, search);
  useEffect(() => () => search.close(), [search]);
  return null;
}

function ReviewPage({ review }: { review: ReviewData }): JSX.Element {
  const copy = useCopy();
  const { shown } = copy;
  const { entry, sessions } = review;
  const dialog = useDialog();
  const number = route.value.session in sessions ? route.value.session : 0;
  // The Replay's session takes in the reader's edits by itself, and so keeps its place.
  const open = useMemo((): OpenSession | undefined => {
    const session = shown.manifest.sessions[number];
    const reader = session && new Reader(new SessionData(shown, session, number));
    return reader && { reader, search: new Search(reader, copy) };
  }, [shown, number]);
  const diff = useMemo(() => new DiffReader(review), []);
  diff.review = review;
  const views = open ? VIEWS : VIEWS.slice(0, 2);
  const view = views.find((name) => name === route.value.view) ?? 'overview';
  const title = oneLine(entry.title, 300);
  const facts = [entry.range !== entry.title && entry.range, describeSize(entry, entry.overview)];
  return (
    <SessionContext.Provider value={open?.reader.session ?? null}>
      <header class="header">
        <div class="identity">
          <Title text={title} />
          <p>{facts.filter(Boolean).join(' · ')}</p>
        </div>
        <div class="tools">{view === 'replay' && open && <SearchBox key={number} search={open.search} />}</div>
        <Tabs views={views} />
        <div class="tools">
          <Tools sessions={sessions} dialog={dialog} />
        </div>
      </header>
      {open && <FollowEdits {...open} />}
      <Damage dialog={dialog} found={review.damage ?? open?.reader.session.damage.value ?? null} />
      <Page name="Overview" id="review" isShown={view === 'overview'}>
        <ReviewOverview />
      </Page>
      {view === 'changes' && <DiffView reader={diff} />}
      {view === 'replay' && open && <ReviewReplay key={number} {...open} />}
      <Overlays
        sessions={sessions}
        dialog={dialog}
        keys={[...VIEW_KEYS, ...(view === 'replay' ? REPLAY_KEYS : DIFF_KEYS)]}
      />
    </SessionContext.Provider>
  );
}

export function ReviewApp({ replay }: { replay: ReplayData }): JSX.Element | null {
  const copy = useMemo(() => new Copy(replay, reviewAttachment(replay)), [replay]);
  // Each edit of the reader's gives a new manifest by the time that it is no longer pending.
  void copy.shown.pending.value;
  const entry = copy.shown.manifest.review;
  const review = useMemo(() => entry && new ReviewData(copy.shown, entry), [copy, entry]);
  useEffect(() => void warmUpMarkdown(), []);
  if (copy.isRestoring.value) return null;
  if (!review) return <main class="plain">This file holds no review.</main>;
  return (
    <CopyContext.Provider value={copy}>
      <ReviewContext.Provider value={review}>
        <ReviewPage review={review} />
      </ReviewContext.Provider>
    </CopyContext.Provider>
  );
}
