import type { JSX } from 'preact';
import { useKeys } from '../shell/keys.ts';
import { hashOf, navigate, route, VIEWS, type View } from '../shell/route.ts';
import { Icon } from './icon.tsx';

export function Tabs({ views = VIEWS }: { views?: readonly View[] }): JSX.Element {
  useKeys(Object.fromEntries(views.map((view, index) => [index + 1, () => navigate(hashOf({ view }))])));
  return (
    <nav class="tabs" aria-label="Views">
      {views.map((view) => (
        <a key={view} href={hashOf({ view })} aria-current={view === route.value.view ? 'page' : undefined}>
          <Icon name={view} />
          {view.replace(/^./, (first) => first.toUpperCase())}
        </a>
      ))}
    </nav>
  );
}
