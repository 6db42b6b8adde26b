import { type Commit, type Decision, gistOf, type Quote } from '@vibe-replay/model';
import type { JSX } from 'preact';
import { Paged } from '../controls/paged.tsx';
import { StepLink } from '../shell/step-link.tsx';

const FOLLOW_UP_LENGTH = 160;

/** The user's later prompts that led to changes. */
export const FollowUps = ({ items, session }: { items: Quote[]; session?: number }): JSX.Element => (
  <Paged items={items} first={3} noun="prompts">
    {(shown) => (
      <ul class="rows">
        {shown.map((quote) => (
          <li key={quote.step}>
            <span class="before-link">{gistOf(quote, FOLLOW_UP_LENGTH)}</span>{' '}
            <StepLink step={quote.step} session={session} />
          </li>
        ))}
      </ul>
    )}
  </Paged>
);

/** Each short answer, after the question that it answered. */
export const Decisions = ({ items, session }: { items: Decision[]; session?: number }): JSX.Element => (
  <Paged items={items} first={3} noun="decisions">
    {(shown) => (
      <ul class="rows decisions">
        {shown.map(({ step, answer, questionStep, question }) => (
          <li key={step + question}>
            <p class="muted">
              <StepLink step={questionStep} session={session}>
                {question}
              </StepLink>
            </p>
            <span class="before-link">→ {answer}</span> <StepLink step={step} session={session} />
          </li>
        ))}
      </ul>
    )}
  </Paged>
);

export const Commits = ({ items, session }: { items: Commit[]; session?: number }): JSX.Element => (
  <Paged items={items} first={5} noun="commits">
    {(shown) => (
      <ul class="rows">
        {shown.map(({ step, sha, subject, isRebased, isUnconfirmed }) => (
          <li key={step + subject}>
            {sha && <code class="muted">{sha.slice(0, 7)} </code>}
            <span class="before-link">{subject || 'A commit'}</span>{' '}
            {isRebased && <span class="caption before-link">rebased </span>}
            {isUnconfirmed && <span class="caption before-link">no result recorded </span>}
            <StepLink step={step} session={session} />
          </li>
        ))}
      </ul>
    )}
  </Paged>
);
