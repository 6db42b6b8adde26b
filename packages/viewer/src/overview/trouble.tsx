import { describeTrouble, isUnresolved, type Trouble } from '@vibe-replay/model';
import type { ComponentChildren, JSX } from 'preact';
import { Icon, type IconName } from '../controls/icon.tsx';
import { StepLink, StepLinks } from '../shell/step-link.tsx';

function lookOf(trouble: Trouble): { icon: IconName; tone: string } {
  if (trouble.kind === 'stopped') return { icon: 'stopped', tone: 'stopped' };
  return isUnresolved(trouble)
    ? { icon: 'cross', tone: 'failed' }
    : { icon: 'warning', tone: trouble.kind === 'apiError' ? 'failed' : 'stopped' };
}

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

export function TroubleItem({ trouble }: { trouble: Trouble }): JSX.Element {
  const { icon, tone } = lookOf(trouble);
  const detail = detailOf(trouble);
  return (
    <li class="marked">
      <span class={tone}>
        <Icon name={icon} />
      </span>
      <div>
        <p class="headline">
          <span>{describeTrouble(trouble)}</span>
          <span class="caption">
            <StepLinks steps={trouble.steps} />
            {trouble.kind === 'struggle' && trouble.fixedAt && ['; fixed at ', <StepLink step={trouble.fixedAt} />]}
          </span>
        </p>
        {detail && <p class="detail">{detail}</p>}
        {trouble.kind === 'stopped' && trouble.nextWords && (
          <p class="caption">
            Then said: <StepLink step={trouble.nextWords.step}>“{trouble.nextWords.text}”</StepLink>
          </p>
        )}
      </div>
    </li>
  );
}
