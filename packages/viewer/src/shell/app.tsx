import { useSignal } from '@preact/signals';
import type { JSX } from 'preact';
import { useEffect, useMemo } from 'preact/hooks';
import { SessionContext } from '../data/context.ts';
import type { ReplayData } from '../data/replay-data.ts';
import { SessionData } from '../data/session-data.ts';
import { Reader } from '../replay/reader.ts';
import { ReplayView } from '../replay/replay-view.tsx';
import { Search } from '../search/search.ts';
import { SearchBox } from '../search/search-box.tsx';
import { About } from './about.tsx';
import { Dialog } from './dialog.tsx';
import { Header } from './header.tsx';
import { Help } from './help.tsx';
import { IconButton } from './icon.tsx';
import { useKeys } from './keys.ts';
import { route } from './route.ts';
import { switchTheme } from './theme.ts';
import { Toast } from './toast.tsx';

function SessionPage({ session }: { session: SessionData }): JSX.Element {
  const reader = useMemo(() => new Reader(session), [session]);
  const search = useMemo(() => new Search(session, reader), [session, reader]);
  const dialog = useSignal<'help' | 'about' | null>(null);
  const show = (name: typeof dialog.value) => (): void => {
    dialog.value = name;
  };
  useEffect(() => () => search.close(), [search]);
  useKeys({ '?': show('help') });
  return (
    <SessionContext.Provider value={session}>
      <Header>
        <div class="tools">
          <SearchBox search={search} />
          <IconButton icon="info" label="About this replay" onClick={show('about')} />
          <IconButton icon="theme" label="Switch theme" onClick={switchTheme} />
          <IconButton icon="keys" label="Keys" class="wide-only" onClick={show('help')} />
        </div>
      </Header>
      {session.damage.value && (
        <p class="damage" role="alert">
          {session.damage.value}
        </p>
      )}
      <ReplayView reader={reader} search={search} />
      {dialog.value === 'help' && <Help onClose={show(null)} />}
      {dialog.value === 'about' && (
        <Dialog title="About this replay" onClose={show(null)}>
          <About />
        </Dialog>
      )}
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
