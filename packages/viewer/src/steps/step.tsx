import {
  type Command,
  formatTokens,
  HOUSEKEEPING,
  isHousekeeping,
  NOTICE_LABELS,
  oneLine,
  type Prompt,
  plainText,
  plural,
  type SessionEvent,
  speakerOf,
} from '@vibe-replay/model';
import type { Fold as Contents } from '@vibe-replay/replay-file';
import type { ComponentChildren, JSX } from 'preact';
import type { IconName } from '../controls/icon.tsx';
import { useSession } from '../data/context.ts';
import { Output } from '../text/lines.tsx';
import { Markdown } from '../text/markdown.tsx';
import { Call, describeContents } from './call.tsx';
import { Fold, type FoldState } from './fold.tsx';
import { Images } from './images.tsx';

const TIME = new Intl.DateTimeFormat(undefined, { timeStyle: 'short' });
const DAY_AND_TIME = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium' });

function FromUser({
  event,
  note,
  children,
}: {
  event: Prompt | Command;
  note?: string;
  children: ComponentChildren;
}): JSX.Element {
  const time = !event.timeInferred && Date.parse(event.time ?? '');
  return (
    <div class="from-user">
      <p class="speaker">
        <strong>{speakerOf(event)}</strong> {note}
        {!!time && (
          <time dateTime={event.time ?? ''} title={DAY_AND_TIME.format(time)}>
            {TIME.format(time)}
          </time>
        )}
      </p>
      {children}
    </div>
  );
}

const NOTICE_LOOKS = {
  interrupt: { icon: 'stopped', tone: 'stopped' },
  apiError: { icon: 'warning', tone: 'failed' },
  gap: { icon: 'warning', tone: 'stopped' },
  info: { icon: 'info', tone: 'quiet' },
  automated: { icon: 'info', tone: 'quiet' },
  leftOut: { icon: 'stopped', tone: 'quiet' },
} as const;

interface Props {
  event: SessionEvent;
  state: FoldState;
  /** What the event's nested steps amount to, if it has any. */
  contents?: Contents;
  /** What the index says of the tests that it ran. */
  tests: string | undefined;
}

export function Step({ event, state, contents, tests }: Props): JSX.Element {
  const { housekeeping } = useSession().entry.overview;
  const quiet = (icon: IconName, label: string, hint: string, body?: () => ComponentChildren): JSX.Element => {
    const line = [<span class="verb">{label}</span>, <span class="result">{hint}</span>];
    return <Fold state={state} icon={icon} tone="quiet" line={line} body={body} />;
  };
  switch (event.type) {
    case 'prompt':
      return (
        <FromUser event={event} note={event.midTurn ? 'while it was working' : undefined}>
          <Markdown text={event.text} typed />
          <Images ids={event.images} />
        </FromUser>
      );
    case 'command':
      return (
        <FromUser event={event} note={event.kind === 'shell' ? 'ran a shell command' : 'ran a command'}>
          <code class="command">{`${event.kind === 'shell' ? '! ' : ''}${plainText(event.text)}`}</code>
          <Images ids={event.images} />
          {event.output?.trim() && <Output text={event.output} />}
        </FromUser>
      );
    case 'reply':
      return (
        <div class="reply">
          {isHousekeeping(housekeeping, event.step) && <p class="caption">{HOUSEKEEPING}</p>}
          <Markdown text={event.text} />
        </div>
      );
    case 'tool':
      return <Call call={event} state={state} contents={contents} tests={tests} />;
    case 'thinking':
      return quiet('thinking', 'Thinking', state.open ? '' : oneLine(event.text, 160).replaceAll('**', ''), () => (
        <Markdown text={event.text} />
      ));
    case 'compaction': {
      const { tokensBefore: before, tokensAfter: after, summary } = event;
      const sizes = before ? `from ${formatTokens(before)}${after ? ` to ${formatTokens(after)}` : ''} tokens` : '';
      return quiet('compaction', 'Context compacted', sizes, summary ? () => <Markdown text={summary} /> : undefined);
    }
    case 'abandoned':
      return quiet('abandoned', 'Abandoned branch', `${plural(contents?.steps ?? 0, 'step')}, rewound`, () => null);
    case 'subagent': {
      const hint = [oneLine(event.task, 160), contents && describeContents(contents)].filter(Boolean).join(' · ');
      return quiet('agent', 'Sub-agent', hint, () => event.brief && <Markdown text={event.brief} />);
    }
    case 'notice': {
      const { detail, kind } = event;
      const body = detail
        ? () => (kind === 'info' || kind === 'automated' ? <Markdown text={detail} /> : <Output text={detail} />)
        : undefined;
      return (
        <Fold
          state={state}
          {...NOTICE_LOOKS[kind]}
          line={[
            kind === 'automated' && <span class="verb">{NOTICE_LABELS[kind]}</span>,
            <span class="notice">{plainText(event.text)}</span>,
          ]}
          body={body}
        />
      );
    }
  }
}
