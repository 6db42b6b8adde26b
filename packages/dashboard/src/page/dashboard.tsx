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
import { LessonsView } from './lessons/lessons-view.tsx';
import { Link } from './link.tsx';
import { Alert, Indexing } from './notices.tsx';
import { lost } from './server.ts';
import { UsageView } from './usage/usage-view.tsx';
import { useAnswer } from './use-answer.ts';

const KEYS: [string, string][] = [
  ['1 2 3', 'Sessions, Usage, Lessons'],
  ['/', 'Search'],
  ['j k', 'Next or previous session or hit'],
  ['Enter', 'Open it'],
  ['← → ↑ ↓', 'Another day of the heatmap'],
  ['?', 'This list'],
  ['Esc', 'Close, or clear the search'],
];

const SESSIONS = { name: 'Sessions', icon: 'overview', to: { view: '' }, View: BrowseView } as const;
const USAGE = {
  name: 'Usage',
  icon: 'insights',
  to: { view: 'usage', day: '', counted: '' },
  View: UsageView,
} as const;
const LESSONS = { name: 'Lessons', icon: 'thinking', to: { ...USAGE.to, view: 'lessons' }, View: LessonsView } as const;
const VIEWS = [SESSIONS, USAGE, LESSONS];

export function Dashboard(): JSX.Element {
  const [isHelping, setHelping] = useState(false);
  const choices = useAnswer<Choices>('choices').answer;
  const current = VIEWS.find(({ to }) => to.view === address.value.view) ?? SESSIONS;
  useEffect(() => {
    document.title = `${current.name} · vibe-replay`;
  }, [current]);
  useKeys({
    1: () => go(SESSIONS.to),
    2: () => go(USAGE.to),
    3: () => go(LESSONS.to),
    '?': () => setHelping(true),
    '/': () => {
      if (current !== SESSIONS) go(SESSIONS.to);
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
          {VIEWS.map((view) => (
            <Link key={view.name} to={view.to} aria-current={view === current ? 'page' : undefined}>
              <Icon name={view.icon} />
              {view.name}
            </Link>
          ))}
        </nav>
        <div class="tools">
          <IconButton icon="theme" label="Switch theme" onClick={switchTheme} />
          <IconButton icon="keys" label="Keys" class="wide-only" onClick={() => setHelping(true)} />
        </div>
      </header>
      <Alert text={lost.value} />
      <Indexing />
      <current.View choices={choices} />
      {isHelping && <Help keys={KEYS} onClose={() => setHelping(false)} />}
      <Toast />
    </>
  );
}
