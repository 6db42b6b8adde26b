import { useSignal } from '@preact/signals';
import type { JSX } from 'preact';
import { useEffect, useMemo } from 'preact/hooks';
import { ChangesView } from '../changes/changes-view.tsx';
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
import { Header } from './header.tsx';
import { Help } from './help.tsx';
import { IconButton } from './icon.tsx';
import { useKeys } from './keys.ts';
import { Page } from './page.tsx';
import { route } from './route.ts';
import { Tabs } from './tabs.tsx';
import { switchTheme } from './theme.ts';
import { Toast } from './toast.tsx';

function SessionPage({ session }: { session: SessionData }): JSX.Element {
  const reader = useMemo(() => new Reader(session), [session]);
  const search = useMemo(() => new Search(session, reader), [session, reader]);
  const print = usePrinting(reader);
  const helping = useSignal(false);
  const setHelping = (value: boolean) => (): void => {
    helping.value = value;
  };
  useEffect(() => () => search.close(), [search]);
  useKeys({ '?': setHelping(true) });
  const { view } = route.value;
  return (
    <SessionContext.Provider value={session}>
      <Header>
        <Tabs />
        <div class="tools">
          <SearchBox search={search} />
          <IconButton icon="print" label="Print" class="wide-only" onClick={print} />
          <IconButton icon="theme" label="Switch theme" onClick={switchTheme} />
          <IconButton icon="keys" label="Keys" class="wide-only" onClick={setHelping(true)} />
        </div>
      </Header>
      {session.damage.value && (
        <p class="damage" role="alert">
          {session.damage.value}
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
      {helping.value && <Help onClose={setHelping(false)} />}
      <Toast />
    </SessionContext.Provider>
  );
}

export function App({ replay }: { replay: ReplayData }): JSX.Element | null {
  const sessions = useMemo(
    () => replay.manifest.sessions.map((entry, number) => new SessionData(replay, entry, number)),
    [replay],
  );
  const session = sessions[route.value.session] ?? sessions[0];
  return session ? <SessionPage key={session.number} session={session} /> : null;
}
