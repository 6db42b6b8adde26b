import { Icon, type IconName } from '@vibe-replay/viewer/controls/icon.tsx';
import type { ComponentChildren, JSX } from 'preact';
import { FILTERS } from '../api.ts';
import { lost, status } from './server.ts';
import type { Answered } from './use-answer.ts';

/** Stands where there is nothing else to show. */
export const Blank = (props: { icon: IconName; title: string; children?: ComponentChildren }): JSX.Element => (
  <div class="vacant">
    <Icon name={props.icon} />
    <h2>{props.title}</h2>
    {props.children}
  </div>
);

export const Alert = ({ text }: { text: string | null | false }): JSX.Element | null =>
  text ? (
    <p class="damage" role="alert">
      {text}
    </p>
  ) : null;

export function Indexing(): JSX.Element | null {
  const indexing = !lost.value && status.value?.indexing;
  if (!indexing) return null;
  return (
    <section class="indexing" aria-label="First index">
      <strong>{indexing.label}</strong>
      <progress aria-label={indexing.label} value={indexing.share} />
      <span>{Math.floor(indexing.share * 100)}%</span>
      <span class="muted wide-only">Sessions open now. Search, topics and usage follow when this is done.</span>
    </section>
  );
}

/** Why a view has no answer to show. */
export function Unanswered({ error }: Pick<Answered<unknown>, 'error'>): JSX.Element {
  if (lost.value) return <Blank icon="stopped" title="Not connected" />;
  const isBesideField = FILTERS.some((name) => name !== 'day' && name !== 'counted' && name === error?.field);
  if (error)
    return (
      <Blank icon="warning" title={isBesideField ? 'A filter needs correcting' : 'This cannot be shown'}>
        <p>{isBesideField ? 'The reason is beside it.' : error.message}</p>
      </Blank>
    );
  return status.value?.indexing ? (
    <Blank icon="search" title="Waiting for the index">
      <p>Each session is read once. This fills in by itself.</p>
    </Blank>
  ) : (
    <p class="vacant late">Reading your sessions…</p>
  );
}
