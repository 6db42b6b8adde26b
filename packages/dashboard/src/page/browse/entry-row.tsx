import type { Excerpt, Quality } from '@vibe-replay/history';
import { baseName, describeAttention, plural } from '@vibe-replay/model';
import { CopyButton } from '@vibe-replay/viewer/controls/copy.tsx';
import { Icon } from '@vibe-replay/viewer/controls/icon.tsx';
import { Paged } from '@vibe-replay/viewer/controls/paged.tsx';
import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Entry, Match } from '../../api.ts';
import { address, hrefOf, queryOf } from '../address.ts';
import { isRunning, whenText } from '../dates.ts';
import { Link } from '../link.tsx';
import { rememberLink } from './focus.ts';

const Opens = (props: { session: string; hash?: string; children: ComponentChildren }): JSX.Element => (
  <a
    class="opens"
    href={hrefOf({ session: props.session, page: address.value.page }) + (props.hash ?? '')}
    onClick={(event) => rememberLink(event.currentTarget)}
  >
    {props.children}
  </a>
);

/** The viewer looks for one text, and the longest that is marked is likely the most telling. */
function hashOfHit({ step, excerpt: { text, marks } }: Match): string {
  const [find = ''] = marks.map(([start, end]) => text.slice(start, end)).sort((a, b) => b.length - a.length);
  return `#${queryOf({ step: step ?? '', find })}`;
}

const TurnLine = ({ label, text }: { label: string; text: string | null }): JSX.Element | null =>
  text ? (
    <span class="hit-turn">
      <span class="hit-label">{label}</span> {text}
    </span>
  ) : null;

const Marked = ({ text, marks }: Excerpt): JSX.Element => (
  <span class="hit-text">
    {marks.map(([start, end], index) => [
      text.slice(marks[index - 1]?.[1] ?? 0, start),
      <mark>{text.slice(start, end)}</mark>,
    ])}
    {text.slice(marks.at(-1)?.[1] ?? 0)}
  </span>
);

const Hits = ({ session, matches }: { session?: string; matches: Match[] }): JSX.Element => (
  <Paged items={matches} first={3} noun="hits">
    {(shown) => (
      <ul class="hits">
        {shown.map((match) => {
          const { step, kind, excerpt, asked, concluded } = match;
          const content = [
            <span class="hit-place">
              {step && <span>Step {step}</span>} {kind}{' '}
            </span>,
            <Marked {...excerpt} />,
            <TurnLine label="Asked" text={asked} />,
            <TurnLine label="Concluded" text={concluded} />,
          ];
          return (
            <li key={step} class="hit">
              {session ? (
                <Opens session={session} hash={hashOfHit(match)}>
                  {content}
                </Opens>
              ) : (
                <div>{content}</div>
              )}
            </li>
          );
        })}
      </ul>
    )}
  </Paged>
);

const Reasons = ({ quality, resume }: { quality: Quality; resume: string }): JSX.Element => (
  <div class="reasons">
    <div>
      <h3>Why it scores {quality.score} of 100</h3>
      {quality.reasons.length === 0 && <p>Nothing in it shows a solved problem.</p>}
      <ul>
        {quality.reasons.map(({ points, reason }) => (
          <li key={reason}>
            <span class={points > 0 ? 'passed' : 'failed'}>
              {points > 0 ? '+' : '−'}
              {Math.abs(points)}
            </span>{' '}
            {reason}
          </li>
        ))}
      </ul>
    </div>
    <div>
      <h3>To resume it</h3>
      <p class="resume">
        <code>{resume}</code> <CopyButton text={resume} />
      </p>
    </div>
  </div>
);

export function EntryRow({ session, project, assistant, updatedAt, digest, matches }: Entry): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  const facts = [project && baseName(project), assistant];
  const { tests, attention = 0 } = digest?.glance ?? {};
  const details = digest && [
    digest.branch !== 'HEAD' && digest.branch,
    digest.glance.tasks > 1 && plural(digest.glance.tasks, 'task'),
    plural(digest.steps, 'step'),
    digest.glance.files && `${plural(digest.glance.files, 'file')} changed`,
  ];
  return (
    <li class="entry">
      <div class="entry-title">
        <h2 title={session?.title}>
          {session ? (
            <Opens session={session.key}>{session.title || 'Untitled session'}</Opens>
          ) : (
            'Only in the prompt history'
          )}
        </h2>
        {session && isRunning(updatedAt) && <span class="badge running">Active</span>}
        {(session?.marks ?? ['No session to open']).map((mark) => (
          <span key={mark} class="badge">
            {mark}
          </span>
        ))}
      </div>
      <time dateTime={updatedAt ?? undefined}>{whenText(updatedAt)}</time>
      <p class="entry-facts">
        <span title={project ?? undefined}>
          {facts.filter(Boolean).join(' · ')}
          <span class="wide-only">{details?.map((detail) => (detail ? ` · ${detail}` : ''))}</span>
        </span>
        {tests && <span class={tests.tone}>{tests.text}</span>}
        {attention > 0 && <span class="stopped">{describeAttention(attention)}</span>}
        {digest?.topics.map(
          (topic) =>
            topic !== 'general' && (
              <Link key={topic} class="topic" to={{ topic }} title={`Only sessions on ${topic}`}>
                {topic}
              </Link>
            ),
        )}
      </p>
      {digest && (
        <button type="button" class="quality" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          Quality <span class="score">{digest.quality.score}</span>
          <Icon name={isOpen ? 'up' : 'down'} />
        </button>
      )}
      {isOpen && digest && session && <Reasons quality={digest.quality} resume={session.resume} />}
      {matches.length > 0 && (
        <div class="entry-hits">
          <Hits session={session?.key} matches={matches} />
        </div>
      )}
    </li>
  );
}
