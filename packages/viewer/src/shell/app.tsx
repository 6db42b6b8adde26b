import { useSignal } from '@preact/signals';
import { plural } from '@vibe-replay/model';
import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useMemo } from 'preact/hooks';
import { ChangesView } from '../changes/changes-view.tsx';
import { CommentList } from '../comments/comment-list.tsx';
import { DownloadOffer } from '../controls/download.tsx';
import { Icon, IconButton } from '../controls/icon.tsx';
import { Tabs } from '../controls/tabs.tsx';
import { Toast } from '../controls/toast.tsx';
import { SessionContext } from '../data/context.ts';
import { truncation } from '../data/embedded.ts';
import type { ReplayData } from '../data/replay-data.ts';
import { SessionData } from '../data/session-data.ts';
import { InsightsView } from '../insights/insights-view.tsx';
import { Overview } from '../overview/overview.tsx';
import { usePrinting } from '../print/printing.tsx';
import { Reader } from '../replay/reader.ts';
import { ReplayView } from '../replay/replay-view.tsx';
import { Search } from '../search/search.ts';
import { SearchBox } from '../search/search-box.tsx';
import { Copy, CopyContext, useCopy } from '../share/copy.ts';
import { MaskSelection } from '../share/mask-selection.tsx';
import { SharePanel } from '../share/share-panel.tsx';
import { useEdits } from '../share/use-edits.ts';
import { warmUpMarkdown } from '../text/markdown.tsx';
import { Header } from './header.tsx';
import { Help } from './help.tsx';
import { useKeys } from './keys.ts';
import { Page } from './page.tsx';
import { route } from './route.ts';
import { switchTheme } from './theme.ts';

/** What a page that holds the viewer adds to it. */
interface Extras {
  /** Before the title. */
  lead?: ComponentChildren;
  /** Beside Share. */
  tools?: ComponentChildren;
  /** Below the header. */
  notice?: ComponentChildren;
}

function SessionPage({ session, lead, tools, notice }: Extras & { session: SessionData }): JSX.Element {
  const reader = useMemo(() => new Reader(session), [session]);
  const search = useMemo(() => new Search(session, reader), [session, reader]);
  const print = usePrinting(reader);
  const dialog = useSignal<'help' | 'comments' | 'share' | null>(null);
  const show = (name: typeof dialog.value) => (): void => {
    dialog.value = name;
  };
  const copy = useCopy();
  const comments = copy.comments.of(session.number).length + copy.comments.homelessOf(session.number).length;
  // The Share panel says itself what is wrong with a choice that is being typed.
  const badChoice = dialog.value !== 'share' && copy.fault.value;
  const damage =
    badChoice || (!session.replay.isServed && truncation.value) || copy.shown.fault.value || session.damage.value;
  useEdits(reader, search);
  useEffect(() => () => search.close(), [search]);
  useKeys({ '?': show('help') });
  const { view } = route.value;
  return (
    <SessionContext.Provider value={session}>
      <Header lead={lead}>
        <Tabs />
        <div class="tools">
          <SearchBox search={search} />
          <IconButton icon="print" label="Print" class="wide-only" onClick={print} />
          <IconButton icon="theme" label="Switch theme" class="theme-switch" onClick={switchTheme} />
          <IconButton icon="keys" label="Keys" class="wide-only" onClick={show('help')} />
          {comments > 0 && (
            <button
              type="button"
              class="icon-button counted"
              aria-label={plural(comments, 'comment')}
              onClick={show('comments')}
            >
              <Icon name="comment" /> {comments}
            </button>
          )}
          {tools}
          <button type="button" class="button share-button" aria-label="Share" onClick={show('share')}>
            <Icon name="share" /> <span class="wide-only">Share</span>
          </button>
        </div>
      </Header>
      {notice}
      {copy.shown.pending.value > 0 && <div class="updating" hidden />}
      {damage && (
        <p class="damage" role="alert">
          {damage}
        </p>
      )}
      {view === 'overview' && (
        <Page name="Overview" id={`overview ${session.number}`}>
          <Overview />
        </Page>
      )}
      {view === 'replay' && <ReplayView reader={reader} search={search} />}
      {view === 'changes' && <ChangesView reader={reader} />}
      {view === 'insights' && <InsightsView />}
      {dialog.value === 'help' && <Help onClose={show(null)} />}
      {dialog.value === 'comments' && <CommentList onClose={show(null)} />}
      {dialog.value === 'share' && <SharePanel onClose={show(null)} />}
      <MaskSelection onMasked={show('share')} />
      <DownloadOffer />
      <Toast />
    </SessionContext.Provider>
  );
}

export function App({ replay, ...extras }: Extras & { replay: ReplayData }): JSX.Element {
  const copy = useMemo(() => new Copy(replay), [replay]);
  const number = route.value.session in replay.manifest.sessions ? route.value.session : 0;
  const isRestoring = copy.isRestoring.value;
  // Made afresh at each visit, since the reader's edits reach only the session that is on screen.
  const session = useMemo(() => {
    const entry = copy.shown.manifest.sessions[number];
    return !isRestoring && entry && new SessionData(copy.shown, entry, number);
  }, [copy, number, isRestoring]);
  useEffect(() => void warmUpMarkdown(), []);
  return (
    <CopyContext.Provider value={copy}>
      {session && <SessionPage key={session.number} session={session} {...extras} />}
    </CopyContext.Provider>
  );
}
