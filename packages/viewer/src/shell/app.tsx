import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useMemo } from 'preact/hooks';
import { ChangesView } from '../changes/changes-view.tsx';
import { IconButton } from '../controls/icon.tsx';
import { Tabs } from '../controls/tabs.tsx';
import { SessionContext } from '../data/context.ts';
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
import { useEdits } from '../share/use-edits.ts';
import { warmUpMarkdown } from '../text/markdown.tsx';
import { Header } from './header.tsx';
import { Page } from './page.tsx';
import { route } from './route.ts';
import { Damage, Overlays, Tools, useDialog } from './tools.tsx';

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
  const copy = useCopy();
  const reader = useMemo(() => new Reader(session), [session]);
  const search = useMemo(() => new Search(reader, copy), [reader, copy]);
  const print = usePrinting(reader);
  const dialog = useDialog();
  useEdits(reader, search);
  useEffect(() => () => search.close(), [search]);
  const { view } = route.value;
  return (
    <SessionContext.Provider value={session}>
      <Header lead={lead}>
        <Tabs />
        <div class="tools">
          <SearchBox search={search} />
          <IconButton icon="print" label="Print" class="wide-only" onClick={print} />
          <Tools sessions={[session]} dialog={dialog}>
            {tools}
          </Tools>
        </div>
      </Header>
      {notice}
      <Damage dialog={dialog} found={session.damage.value} />
      <Page name="Overview" id={`overview ${session.number}`} isShown={view === 'overview'}>
        <Overview />
      </Page>
      {view === 'replay' && <ReplayView reader={reader} search={search} />}
      {view === 'changes' && <ChangesView reader={reader} />}
      <Page name="Insights" id={`insights ${session.number}`} isShown={view === 'insights'}>
        <InsightsView />
      </Page>
      <Overlays sessions={[session]} dialog={dialog} />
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
