import { describeTrouble, isUnresolved, type Trouble } from '@vibe-replay/model';
import type { ComponentChildren, JSX } from 'preact';
import { Paged } from '../controls/paged.tsx';
import { StepLink, StepLinks } from '../shell/step-link.tsx';
import { Marked } from './answer.tsx';

function detailOf(trouble: Trouble): ComponentChildren {
  switch (trouble.kind) {
    case 'struggle':
      return [<code>{trouble.command}</code>, trouble.detail && <span>{trouble.detail}</span>];
    case 'stopped':
      return trouble.rejected && <code>{trouble.rejected}</code>;
    case 'editsMissed':
      return null;
    case 'apiError':
      return <span>{trouble.text}</span>;
  }
}

function TroubleItem({ trouble, session }: { trouble: Trouble; session?: number }): JSX.Element {
  const isOpen = isUnresolved(trouble);
  const detail = detailOf(trouble);
  return (
    <Marked
      icon={isOpen ? 'cross' : trouble.kind === 'stopped' ? 'stopped' : 'warning'}
      tone={isOpen ? 'failed' : 'stopped'}
    >
      <p class="headline">
        <span>{describeTrouble(trouble)}</span>
        <span class="caption">
          <StepLinks steps={trouble.steps} session={session} />
          {trouble.kind === 'struggle' &&
            trouble.fixedAt && ['; fixed at ', <StepLink step={trouble.fixedAt} session={session} />]}
        </span>
      </p>
      {detail && <p class="detail">{detail}</p>}
      {trouble.kind === 'stopped' && trouble.nextWords && (
        <p class="caption">
          Then said:{' '}
          <StepLink step={trouble.nextWords.step} session={session}>
            “{trouble.nextWords.text}”
          </StepLink>
        </p>
      )}
    </Marked>
  );
}

/** Where the work did not go smoothly. */
export const TroubleList = ({ items, session }: { items: Trouble[]; session?: number }): JSX.Element => (
  <Paged items={items} first={3} noun="items">
    {(shown) => (
      <ul class="rows">
        {shown.map((trouble) => (
          <TroubleItem key={trouble.kind + trouble.steps[0]} trouble={trouble} session={session} />
        ))}
      </ul>
    )}
  </Paged>
);
