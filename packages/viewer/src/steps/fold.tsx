import type { ComponentChildren, JSX } from 'preact';
import { Icon, type IconName } from '../controls/icon.tsx';

export interface FoldState {
  open: boolean;
  toggle(): void;
}

interface Props {
  state: FoldState;
  icon: IconName;
  line: ComponentChildren;
  tone?: 'quiet' | 'failed' | 'stopped';
  /** Rendered only when open. Without it there is nothing to open, and the line is not a button. */
  body?: () => ComponentChildren;
}

export function Fold({ state, icon, line, tone, body }: Props): JSX.Element {
  const className = `fold-line tone-${tone ?? 'plain'}`;
  const content = (
    <>
      <Icon name={icon} />
      {line}
    </>
  );
  if (!body) return <div class={`${className} fixed`}>{content}</div>;
  const shown = state.open && body();
  return (
    <>
      <button type="button" class={className} aria-expanded={state.open} tabIndex={-1} onClick={state.toggle}>
        {content}
        <Icon name={state.open ? 'down' : 'next'} />
      </button>
      {shown && <div class="fold-body">{shown}</div>}
    </>
  );
}
