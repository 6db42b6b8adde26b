import { baseName, machineOf, oneLine, withoutWorktree } from '@vibe-replay/model';
import type { ComponentChildren, JSX } from 'preact';
import { useSession } from '../data/context.ts';
import { hashOf, navigate, route } from './route.ts';
import { Title } from './title.tsx';

function SessionSwitch(): JSX.Element {
  const { replay, number } = useSession();
  const go = (session: number): void => navigate(hashOf({ view: route.value.view, session }));
  return (
    <select aria-label="Session" value={number} onChange={(event) => go(Number(event.currentTarget.value))}>
      {replay.manifest.sessions.map(({ header }, index, all) => (
        <option key={index} value={index}>
          {index + 1} of {all.length}: {oneLine(header.title, 60)}
        </option>
      ))}
    </select>
  );
}

export function Header({ lead, children }: { lead?: ComponentChildren; children: ComponentChildren }): JSX.Element {
  const { entry, replay } = useSession();
  const { header } = entry;
  const title = oneLine(header.title, 300);
  const facts = [
    header.assistant,
    header.project && baseName(withoutWorktree(header.project)) + (machineOf(header) ? ` (${machineOf(header)})` : ''),
    header.branch !== 'HEAD' && header.branch,
    header.startedAt && new Date(header.startedAt).toLocaleDateString(undefined, { dateStyle: 'medium' }),
  ];
  return (
    <header class="header">
      {lead}
      <div class="identity">
        <Title text={title} />
        <p>{[...new Set(facts)].filter(Boolean).join(' · ')}</p>
      </div>
      {replay.manifest.sessions.length > 1 && <SessionSwitch />}
      {children}
    </header>
  );
}
