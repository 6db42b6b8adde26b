import { describeTrouble, type flagsOf, type Trouble, toneOf } from '@vibe-replay/model';
import type { ComponentChildren, JSX } from 'preact';
import { Icon } from '../controls/icon.tsx';
import { Paged } from '../controls/paged.tsx';
import { StepLink, StepLinks } from '../shell/step-link.tsx';
import { Marked } from './answer.tsx';

const TROUBLE_ICONS = { failed: 'cross', stopped: 'warning', muted: 'stopped' } as const;

function detailOf(trouble: Trouble): ComponentChildren {
  switch (trouble.kind) {
    case 'struggle':
      return [<code>{trouble.command}</code>, trouble.detail && <span>{trouble.detail}</span>];
    case 'stopped':
      return trouble.rejected && <code>{trouble.rejected}</code>;
    case 'editsMissed':
    case 'unfinished':
      return null;
    case 'apiError':
      return <span>{trouble.text}</span>;
  }
}

/** Trouble in a few words. */
export const Flag = ({ text, tone }: ReturnType<typeof flagsOf>[number]): JSX.Element => (
  <span class={tone}>
    <Icon name={TROUBLE_ICONS[tone]} /> {text}
  </span>
);

function TroubleItem({ trouble, session }: { trouble: Trouble; session?: number }): JSX.Element {
  const tone = toneOf(trouble);
  const detail = detailOf(trouble);
  return (
    <Marked icon={TROUBLE_ICONS[tone]} tone={tone}>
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
