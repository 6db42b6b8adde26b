import type { JSX } from 'preact';
import { useKeys } from '../shell/keys.ts';
import { hashOf, navigate, route, VIEWS } from '../shell/route.ts';
import { Icon } from './icon.tsx';

export function Tabs(): JSX.Element {
  useKeys(Object.fromEntries(VIEWS.map((view, index) => [index + 1, () => navigate(hashOf({ view }))])));
  return (
    <nav class="tabs" aria-label="Views">
      {VIEWS.map((view) => (
        <a key={view} href={hashOf({ view })} aria-current={view === route.value.view ? 'page' : undefined}>
          <Icon name={view} />
          {view.replace(/^./, (first) => first.toUpperCase())}
        </a>
      ))}
    </nav>
  );
}
