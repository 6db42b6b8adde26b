import { plainText } from '@vibe-replay/model';
import { describeMasked } from '@vibe-replay/privacy';
import type { JSX } from 'preact';
import { Icon } from '../controls/icon.tsx';
import { Paged } from '../controls/paged.tsx';
import { useSession } from '../data/context.ts';

/** Where the replay came from, what it lacks, and what was masked. */
export function About(): JSX.Element {
  const { header } = useSession().entry;
  const facts = [
    ...header.notes,
    header.masked ? describeMasked(header.masked) : 'Nothing was masked: this file may hold secrets.',
    `${header.assistant} session ${header.id}${header.forkOf ? `, continuing ${header.forkOf}` : ''}.`,
  ];
  return (
    <>
      <Paged items={header.warnings} first={3} noun="warnings">
        {(warnings) =>
          warnings.map((warning) => (
            <p key={warning} class="caption stopped">
              <Icon name="warning" /> {plainText(warning)}
            </p>
          ))
        }
      </Paged>
      {facts.map((fact) => (
        <p key={fact} class="caption">
          {plainText(fact)}
        </p>
      ))}
    </>
  );
}
