import { baseName, formatNumber, plural } from '@vibe-replay/model';
import { Choice } from '@vibe-replay/viewer/controls/choice.tsx';
import { Icon, IconButton } from '@vibe-replay/viewer/controls/icon.tsx';
import { useKeys } from '@vibe-replay/viewer/shell/keys.ts';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Choices, Found, Listed } from '../../api.ts';
import { address, go, queryOf } from '../address.ts';
import { dateOf, dateText } from '../dates.ts';
import { chosenFilters, FilterPanel } from '../filter-panel.tsx';
import { NoSessions } from '../no-sessions.tsx';
import { Unanswered } from '../notices.tsx';
import { status } from '../server.ts';
import { useAnswer } from '../use-answer.ts';
import { EntryRow } from './entry-row.tsx';
import { Finder } from './finder.tsx';
import { moveFocus, returnToLink } from './focus.ts';
import { ReviewButton } from './review-button.tsx';

function countOf(answer: Listed | Found): string {
  if ('total' in answer) return plural(answer.total, 'session');
  const hits = plural(answer.entries.flatMap(({ matches }) => matches).length, 'hit');
  const sessions = new Set(answer.entries.flatMap(({ session }) => session?.key ?? [])).size;
  const missing = answer.missing.length ? `. None has: ${answer.missing.join(', ')}` : '';
  return `${answer.hasMore ? 'The best ' : ''}${hits}${sessions ? ` in ${plural(sessions, 'session')}` : ''}${missing}`;
}

const dayText = (day: string): string =>
  `Active on ${Number.isNaN(dateOf(day).getTime()) || day.length < 10 ? day : dateText(dateOf(day), 'day')}`;

function rowText(row: string, choices?: Choices): string {
  const [, table, key] = /^(\w*):?(.*)/s.exec(row) ?? [];
  if (!key) return `No ${table} recorded`;
  if (table === 'project') return `In ${baseName(key)}`;
  if (table === 'branch') return `On ${key}`;
  return `With ${(table === 'source' && choices?.sources.find(({ name }) => name === key)?.assistant) || key}`;
}

/** A filter that a figure in Usage set. */
function FigureFilter({ name, text }: { name: 'day' | 'counted'; text: string }): JSX.Element {
  return (
    <button type="button" class="button" aria-label={`${text}: remove`} onClick={() => go({ [name]: '' })}>
      {text} <Icon name="cross" />
    </button>
  );
}

function Pager({ entries, total, offset, page }: Listed): JSX.Element | null {
  const end = offset + entries.length;
  const turn = (by: number) => (): void => go({ page: page + by > 1 ? String(page + by) : '' });
  return entries.length === total ? null : (
    <nav class="pager" aria-label="Pages">
      <span>
        {formatNumber(offset + 1)}–{formatNumber(end)} of {formatNumber(total)}
      </span>
      <IconButton icon="previous" label="Previous page" disabled={page === 1} onClick={turn(-1)} />
      <IconButton icon="next" label="Next page" disabled={end === total} onClick={turn(1)} />
    </nav>
  );
}

export function BrowseView({ choices }: { choices?: Choices }): JSX.Element {
  const { sort, page, day, counted, project } = address.value;
  const q = address.value.q?.trim();
  const query = queryOf({ ...chosenFilters(), q, sort, page });
  const { error, asked, isAwaited, ...last } = useAnswer<Listed | Found>(q ? 'search' : 'sessions', query);
  // The last list must not pass for the answer during a long wait.
  const answer = isAwaited && status.value?.indexing ? undefined : last.answer;
  const main = useRef<HTMLElement>(null);
  const firstAdded = useRef(-1);
  useKeys({ j: () => moveFocus(1), k: () => moveFocus(-1) });
  useLayoutEffect(() => {
    // More hits follow those that are being read.
    if (!(q && page)) main.current?.scrollTo(0, 0);
    if (asked) returnToLink();
    // The button that had the focus has moved on, below the hits that it asked for.
    if (document.activeElement?.matches('body, .more-hits'))
      main.current?.querySelectorAll('.entry')[firstAdded.current]?.querySelector('a')?.focus();
    firstAdded.current = -1;
  }, [asked]);
  const onKeyDown = ({ key, target }: KeyboardEvent): boolean | undefined => {
    const by = ({ ArrowDown: 1, ArrowUp: -1 } as const)[key];
    if (!by || !(target as Element).matches('a.opens')) return;
    moveFocus(by);
    return true;
  };
  return (
    <div class="workspace">
      <FilterPanel choices={choices} error={error} />
      <main
        ref={main}
        class="browse scroller"
        aria-label="Sessions"
        onKeyDown={(event) => onKeyDown(event) && event.preventDefault()}
      >
        <div class="browse-top">
          <Finder />
          <div class="browse-summary">
            <p role="status">{answer && countOf(answer)}</p>
            {day && <FigureFilter name="day" text={dayText(day)} />}
            {counted && <FigureFilter name="counted" text={rowText(counted, choices)} />}
            {project && <ReviewButton project={project} />}
            {!q && (
              <Choice
                label="Order"
                options={[
                  ['', 'Newest'],
                  ['quality', 'Best quality'],
                ]}
                value={sort === 'quality' ? sort : ''}
                onChange={(order) => go({ sort: order })}
              />
            )}
          </div>
        </div>
        {!answer && <Unanswered error={error} />}
        {answer?.entries.length === 0 && !isAwaited && <NoSessions choices={choices} sought={q} />}
        {!!answer?.entries.length && (
          <ol class="entries" aria-busy={isAwaited}>
            {answer.entries.map((entry, index) => (
              <EntryRow key={`${entry.session?.key ?? index} ${entry.matches[0]?.step}`} {...entry} />
            ))}
          </ol>
        )}
        {answer && 'total' in answer && <Pager {...answer} />}
        {answer && 'hasMore' in answer && answer.hasMore && (
          <button
            type="button"
            class="button more-hits"
            onClick={() => {
              if (isAwaited) return;
              firstAdded.current = answer.entries.length;
              go({ page: String(Number(page ?? 1) + 1) }, 'replaceState');
            }}
          >
            {isAwaited ? 'Searching…' : 'Show more hits'}
          </button>
        )}
      </main>
    </div>
  );
}
