import type { ComponentChildren, JSX } from 'preact';
import { Icon, type IconName } from '../controls/icon.tsx';

/** On a page of several sessions, an item says which of the replay's it is from. Without that, it is the open one's. */
export type InSession<Item> = Item & { session?: number };

/** One of a reviewer's questions, and its answer. */
export const Answer = ({ label, children }: { label: string; children: ComponentChildren }): JSX.Element => (
  <section class="answer" aria-label={label}>
    <h2>{label}</h2>
    <div>{children}</div>
  </section>
);

interface MarkedProps {
  icon: IconName;
  tone: string;
  children: ComponentChildren;
}

/** A list item behind a sign. */
export const Marked = ({ icon, tone, children }: MarkedProps): JSX.Element => (
  <li class="marked">
    <span class={tone}>
      <Icon name={icon} />
    </span>
    <div>{children}</div>
  </li>
);
