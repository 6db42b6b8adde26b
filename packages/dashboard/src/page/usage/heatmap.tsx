import { signal } from '@preact/signals';
import type { Figures, UsageReport } from '@vibe-replay/history';
import { plural } from '@vibe-replay/model';
import { IconButton } from '@vibe-replay/viewer/controls/icon.tsx';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { addDays, dateOf, dateText, dayOf } from '../dates.ts';
import { Link } from '../link.tsx';

const LEVELS = [0, 1, 2, 3, 4];
const DAYS_BY_KEY: Record<string, number> = { ArrowUp: -1, ArrowDown: 1, ArrowLeft: -7, ArrowRight: 7 };

/** As many as leave a day large enough to hit. */
const weeksToFit = (): number => (innerWidth >= 1100 ? 53 : innerWidth >= 560 ? 26 : 12);
const fittingWeeks = signal(weeksToFit());
addEventListener('resize', () => {
  fittingWeeks.value = weeksToFit();
});

const dayText = (day: string, { sessions, prompts }: Figures): string =>
  `${dateText(dateOf(day), 'day')}: ${plural(sessions, 'session')}, ${plural(prompts, 'prompt')}`;

/** Goes to the nearest day with sessions in the key's direction. */
function moveAmongDays(event: KeyboardEvent & { currentTarget: HTMLElement }): void {
  const [by, from] = [DAYS_BY_KEY[event.key], (event.target as HTMLElement).dataset.day];
  if (!by || !from || event.altKey) return;
  event.preventDefault();
  const wanted = dayOf(addDays(dateOf(from), by));
  const links = [...event.currentTarget.querySelectorAll('a')];
  const next =
    by > 0
      ? (links.find(({ dataset: { day = '' } }) => day >= wanted) ?? links.at(-1))
      : (links.findLast(({ dataset: { day = '' } }) => day <= wanted) ?? links[0]);
  next?.focus();
}

/** A column for each week. A day with sessions is a link that says its figures, and all of them are one tab stop. */
export function Heatmap({ groups }: UsageReport): JSX.Element {
  const [back, setBack] = useState(0);
  const [focused, setFocused] = useState('');
  const [pointed, setPointed] = useState('');
  const byDay = new Map(groups.flatMap((group) => (group.key ? [[group.key, group]] : [])));
  const known = [...byDay.keys()];
  const weeks = fittingWeeks.value;
  const last = dateOf(known.at(-1) ?? dayOf(new Date()));
  const start = addDays(last, 7 - ((last.getDay() + 6) % 7) - 7 * weeks * (back + 1));
  const dates = Array.from({ length: 7 * weeks }, (_, index) => addDays(start, index));
  const active = dates.map(dayOf).filter((day) => byDay.has(day));
  const stop = active.includes(focused) ? focused : active.at(-1);
  // By rank, so that one huge day does not wash out the rest.
  const counts = [...byDay.values()].map(({ prompts }) => prompts).sort((a, b) => a - b);
  const levelOf = ({ prompts }: Figures): number => Math.ceil((4 * (counts.lastIndexOf(prompts) + 1)) / counts.length);
  const figures = byDay.get(pointed);
  const span = [start, dates.at(-1) ?? start].map((date) => dateText(date, 'month')).join(' – ');
  const today = dayOf(new Date());
  return (
    <section class="wide" aria-label="Activity">
      <div class="section-title">
        <h2>Activity</h2>
        <p class="caption">{figures ? dayText(pointed, figures) : `${plural(active.length, 'active day')}, ${span}`}</p>
        <div class="tools">
          <IconButton
            icon="previous"
            label="Earlier weeks"
            disabled={(known[0] ?? today) >= dayOf(start)}
            onClick={() => setBack(back + 1)}
          />
          <IconButton icon="next" label="Later weeks" disabled={back === 0} onClick={() => setBack(back - 1)} />
        </div>
      </div>
      <nav class="heatmap" aria-label="Days" style={{ '--weeks': weeks }} onKeyDown={moveAmongDays}>
        {['', ...dates.slice(0, 7).map((date, row) => (row % 2 ? '' : dateText(date, 'weekday')))].map((text) => (
          <span class="weekday" aria-hidden="true">
            {text}
          </span>
        ))}
        {dates.map((date, index) => {
          const day = dayOf(date);
          const own = byDay.get(day);
          const point = (at: string) => (): void => setPointed(at);
          return [
            index % 7 === 0 && (
              <span class="month" aria-hidden="true">
                {date.getDate() <= 7 && index < 7 * (weeks - 1) && dateText(date, 'monthOfYear')}
              </span>
            ),
            own ? (
              <Link
                key={day}
                to={{ view: '', day, q: '' }}
                class={`day level-${levelOf(own)}`}
                data-day={day}
                aria-label={dayText(day, own)}
                tabIndex={day === stop ? 0 : -1}
                onFocus={() => {
                  setFocused(day);
                  setPointed(day);
                }}
                onBlur={point('')}
                onPointerEnter={point(day)}
                onPointerLeave={point('')}
              />
            ) : (
              <span key={day} class={day > today ? '' : 'day'} />
            ),
          ];
        })}
      </nav>
      <div class="legend">
        <p>Choose a day to see its sessions.</p>
        <span aria-hidden="true">
          <span class="wide-only">Fewer prompts</span>
          {LEVELS.map((level) => (
            <span key={level} class={`day level-${level}`} />
          ))}
          <span class="wide-only">More</span>
        </span>
      </div>
    </section>
  );
}
