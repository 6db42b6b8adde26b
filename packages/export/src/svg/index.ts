import { oneLine, overviewOf, type Session, statsOf } from '@vibe-replay/model';
import { dotted } from '../markdown/text.ts';
import { originOf } from '../wording.ts';
import { BODY, figures, HEIGHT, LEFT, poster, RIGHT, SMALL, stepRow, TRACK_Y, text, track, WIDTH } from './parts.ts';
import { scenesOf } from './scenes.ts';
import { type Keyframe, Stylesheet } from './style.ts';
import { fit, widthOf, xml } from './text.ts';

/** In seconds. The loop opens and closes on the still frame, so that a thumbnail shows it. */
const OPENING = 3.5;
const CLOSING = 2.5;
const SCENE = 5;
const ROW = 0.5;
const FADE = 0.3;
const [HIDDEN, SHOWN] = ['opacity:0', 'opacity:1'];

function preview(session: Session, sessions: number): string {
  const { events } = session;
  const overview = overviewOf(session);
  const scenes = scenesOf(events, overview.tasks);
  const end = OPENING + scenes.length * SCENE;
  const style = new Stylesheet(end + CLOSING);
  const between = (from: number, to: number, outside = HIDDEN, inside = SHOWN): string =>
    style.animate([
      [0, outside],
      [from, outside],
      [from + FADE, inside],
      [to - FADE, inside],
      [to, outside],
      [end + CLOSING, outside],
    ]);

  const head: Keyframe[] = [[0, 'transform:none']];
  const played = scenes.map(({ task, lastTask, shown }, index) => {
    const start = OPENING + index * SCENE;
    const rows = shown.map((position, line) => {
      const at = start + line * ROW;
      const place = `transform:translateX(${Math.round(((position + 0.5) / events.length) * (RIGHT - LEFT))}px)`;
      head.push([at, head.at(-1)?.[1] ?? place], [at + FADE, place]);
      const event = events[position];
      return (
        event &&
        `<g opacity="0" class="${between(at, start + SCENE)}">${stepRow(event, 146 + line * 29, session.project)}</g>`
      );
    });
    const { title = '', turns = [] } = overview.tasks[task] ?? {};
    const isOne = task === lastTask;
    const count = `${isOne ? `Task ${task + 1}` : `Tasks ${task + 1}–${lastTask + 1}`} of ${overview.tasks.length}`;
    // A title that is the prompt in the first row would be said twice.
    const isSaid = turns.some(({ step, text }) => text === title && step === events[shown[0] ?? 0]?.step);
    const name = isOne && !isSaid ? fit(title, RIGHT - LEFT - 170, BODY) : '';
    const heading = text(
      LEFT,
      112,
      '',
      `<tspan class="b">${count}</tspan><tspan dx="12" class="muted">${xml(name)}</tspan>`,
    );
    return `<g opacity="0" class="${between(start, start + SCENE)}">${heading}</g>${rows.join('')}`;
  });
  head.push([end + CLOSING, head.at(-1)?.[1] ?? '']);
  const still = scenes.length ? ` class="${between(OPENING - FADE, end + FADE, SHOWN, HIDDEN)}"` : '';
  const playhead =
    scenes.length &&
    `<g opacity="0" class="${between(OPENING, end)}"><path class="${style.animate(head)}" d="M${LEFT - 1} ${TRACK_Y - 28}h2v31l4 6h-10l4-6z"/></g>`;

  const scope = dotted(sessions > 1 && `First of ${sessions} sessions`, session.leftOut.length && 'Parts left out');
  const origin = fit(dotted(...originOf(session)), RIGHT - LEFT - widthOf(scope, SMALL) - 16, SMALL);
  const body = [
    `<rect width="${WIDTH}" height="${HEIGHT}" rx="12" class="page"/>`,
    `<path class="panel" d="M0 ${HEIGHT - 70}h${WIDTH}v58q0 12-12 12H12q-12 0-12-12z"/>`,
    `<rect x=".5" y=".5" width="${WIDTH - 1}" height="${HEIGHT - 1}" rx="11.5" fill="none" class="edge"/>`,
    text(LEFT, 42, 'h b', xml(fit(session.title, RIGHT - LEFT - 110, { size: 20.5 }))),
    `<path class="link" d="M${RIGHT - 82} 31l9 5-9 5z"/>${text(RIGHT, 40, 's e muted', 'vibe-replay')}`,
    text(LEFT, 64, 's muted', xml(origin)) + text(RIGHT, 64, 's e stopped', scope),
    `<path class="edge" d="M0 80.5h${WIDTH}"/>`,
    `<g${still}>${poster(overview, session.project)}</g>`,
    ...played,
    track(events),
    playhead || '',
    figures(overview, statsOf(session)),
  ];
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${HEIGHT}" viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img">`,
    `<title>${xml(oneLine(session.title, 200))}</title>`,
    `<style>${style}</style>`,
    ...body,
    '</svg>\n',
  ].join('\n');
}

/** An animated card of the first session. */
export const exportSvg = (sessions: Session[]): string[] =>
  sessions.slice(0, 1).map((session) => preview(session, sessions.length));
