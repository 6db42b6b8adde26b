import { Icon, IconButton } from '@vibe-replay/viewer/controls/icon.tsx';
import { Toast } from '@vibe-replay/viewer/controls/toast.tsx';
import { Help } from '@vibe-replay/viewer/shell/help.tsx';
import { useKeys } from '@vibe-replay/viewer/shell/keys.ts';
import { switchTheme } from '@vibe-replay/viewer/shell/theme.ts';
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Choices } from '../api.ts';
import { address, go } from './address.ts';
import { BrowseView } from './browse/browse-view.tsx';
import { Link } from './link.tsx';
import { Alert, Indexing } from './notices.tsx';
import { lost } from './server.ts';
import { UsageView } from './usage/usage-view.tsx';
import { useAnswer } from './use-answer.ts';

const KEYS: [string, string][] = [
  ['1 2', 'Sessions, Usage'],
  ['/', 'Search'],
  ['j k', 'Next or previous session or hit'],
  ['Enter', 'Open it'],
  ['← → ↑ ↓', 'Another day of the heatmap'],
  ['?', 'This list'],
  ['Esc', 'Close, or clear the search'],
];

const SESSIONS = { view: '' };
const USAGE = { view: 'usage', day: '', counted: '' };

export function Dashboard(): JSX.Element {
  const [isHelping, setHelping] = useState(false);
  const choices = useAnswer<Choices>('choices').answer;
  const isUsage = address.value.view === 'usage';
  useEffect(() => {
    document.title = `${isUsage ? 'Usage' : 'Sessions'} · vibe-replay`;
  }, [isUsage]);
  useKeys({
    1: () => go(SESSIONS),
    2: () => go(USAGE),
    '?': () => setHelping(true),
    '/': () => {
      if (isUsage) go(SESSIONS);
      setTimeout(() => document.querySelector<HTMLInputElement>('.finder input')?.select());
    },
  });
  return (
    <>
      <header class="header masthead">
        <h1>
          <Icon name="replay" /> vibe-replay
        </h1>
        <nav class="tabs" aria-label="Views">
          <Link to={SESSIONS} aria-current={isUsage ? undefined : 'page'}>
            <Icon name="overview" />
            Sessions
          </Link>
          <Link to={USAGE} aria-current={isUsage ? 'page' : undefined}>
            <Icon name="insights" />
            Usage
          </Link>
        </nav>
        <div class="tools">
          <IconButton icon="theme" label="Switch theme" onClick={switchTheme} />
          <IconButton icon="keys" label="Keys" class="wide-only" onClick={() => setHelping(true)} />
        </div>
      </header>
      <Alert text={lost.value} />
      <Indexing />
      {isUsage ? <UsageView choices={choices} /> : <BrowseView choices={choices} />}
      {isHelping && <Help keys={KEYS} onClose={() => setHelping(false)} />}
      <Toast />
    </>
  );
}
