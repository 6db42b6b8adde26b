import {
  formatNumber,
  hasOneRequest,
  isToolCall,
  isUncounted,
  type LineCounts,
  leadingTests,
  type Overview,
  outcomeLabel,
  plural,
  relativePath,
  type SessionEvent,
  type Stats,
  summariseCall,
  type ToolCall,
  verdictOf,
} from '@vibe-replay/model';
import { describeLines, effortOf } from '../wording.ts';
import { divide } from './scenes.ts';
import { type Font, fit, fitPath, widthOf, withoutMarkdown, wrap, wrapLines, xml } from './text.ts';

export const WIDTH = 760;
export const HEIGHT = 432;
export const LEFT = 28;
export const RIGHT = WIDTH - LEFT;
export const TRACK_Y = 344;
export const SMALL: Font = { size: 12 };
export const BODY: Font = { size: 14 };
const LARGE: Font = { size: 15 };
const MONO: Font = { size: 13, isMono: true };
const LEADING = 22;
const POSTER_LINES = 7;
const BARS = 88;

/** `content` is XML. */
export const text = (x: number, y: number, classes: string, content: string): string =>
  content && `<text x="${x}" y="${y}"${classes && ` class="${classes}"`}>${content}</text>`;
const span = (classes: string, words: string): string => `<tspan class="${classes}">${xml(words)}</tspan>`;
const counts = ({ added, removed }: LineCounts): string =>
  `${span('passed', `+${formatNumber(added)}`)} ${span('failed', `−${formatNumber(removed)}`)}`;

const X = LEFT + 84;

const answer = (label: string, y: number, lines: string[]): string =>
  text(LEFT, y, 's b muted', label) + lines.map((line, index) => text(X, y + index * LEADING, 'l', line)).join('');

/** A session of several requests is told by its tasks. */
function taskPoster({ tasks }: Overview, room: number): string {
  const shown = tasks.slice(0, tasks.length > room ? room - 1 : room);
  const yOf = (line: number): number => 112 + line * (LEADING + 2);
  const rows = shown.map(
    ({ title, files, lines }, index) =>
      text(LEFT + 16, yOf(index), 's e muted', String(index + 1)) +
      text(LEFT + 28, yOf(index), 'l', xml(fit(title, RIGHT - LEFT - 150, LARGE))) +
      text(RIGHT, yOf(index), 's e', files.length && lines ? counts(lines) : ''),
  );
  const more = tasks.length - shown.length;
  return rows.join('') + text(LEFT + 28, yOf(shown.length), 's muted', more ? `and ${plural(more, 'more task')}` : '');
}

/** What was asked, what came of it and, where there is room, the largest changes. */
function requestPoster(overview: Overview, project: string | null, lines: number): string {
  const { asked, outcome, changed } = overview;
  const request = wrap(withoutMarkdown(asked?.text.trim() || 'No prompt was recorded'), RIGHT - X, LARGE, 2);
  const room = lines - request.length;
  const reply = wrapLines(withoutMarkdown(outcome?.text.trim() || 'No reply was recorded'), RIGHT - X, LARGE, room);
  const files = changed.largest.slice(0, Math.max(0, room - reply.length)).map((file) => {
    const path = fitPath(relativePath(file.path, project), RIGHT - X - 140, MONO);
    return `${span('m', path)}<tspan dx="10" class="s">${isUncounted(file) ? '' : counts(file)}</tspan>`;
  });
  const height = request.length * LEADING + 18;
  return (
    `<rect x="${LEFT - 10}" y="94" width="${RIGHT - LEFT + 20}" height="${height}" rx="6" class="chosen"/>` +
    answer('Asked', 119, request.map(xml)) +
    answer(outcomeLabel(overview), 120 + height, reply.map(xml)) +
    (files.length ? answer('Changed', 130 + height + reply.length * LEADING, files) : '')
  );
}

/** The still frame. Its last line is the most serious thing that is worth a look. */
export function poster(overview: Overview, project: string | null): string {
  const [first, ...others] = overview.attention;
  const lines = POSTER_LINES - (first ? 1 : 0);
  const body = hasOneRequest(overview) ? requestPoster(overview, project, lines) : taskPoster(overview, lines + 1);
  if (!first) return body;
  const more = others.length ? `, and ${others.length} more` : '';
  const words = fit(first.text, RIGHT - LEFT - 110 - widthOf(more, BODY), BODY) + more;
  return (
    body + text(LEFT, TRACK_Y - 40, '', `${span('b stopped', 'Worth a look')}<tspan dx="12">${xml(words)}</tspan>`)
  );
}

function toneOf(event: SessionEvent): string {
  if (event.type === 'prompt' || event.type === 'command') return 'link';
  if (!isToolCall(event)) return 'quiet';
  if (event.outcome === 'failed') return 'failed';
  return event.outcome === 'rejected' ? 'stopped' : event.kind === 'edit' ? 'passed' : 'quiet';
}

function callRow(call: ToolCall, x: number, y: number, project: string | null): string {
  const summary = summariseCall(call);
  const { lines, isPath, target } = summary;
  const result =
    call.outcome === 'rejected' ? 'stopped' : summary.result || (call.outcome === 'failed' ? 'failed' : '');
  const note = lines ? describeLines(lines) : fit(result, 220, SMALL);
  const isTests = call.kind === 'shell' && call.outcome !== 'rejected' && /\d (?:passed|failed)/.test(result);
  const tested = /failed/.test(result) || call.outcome === 'failed' ? 'failed' : 'passed';
  const tone = isTests ? tested : toneOf(call).replace('quiet', 'muted');
  const verb = fit(summary.verb || '$', 200, BODY);
  const isCode = isPath || call.kind === 'shell' || call.kind === 'search';
  const font = isCode ? MONO : BODY;
  const room = RIGHT - x - widthOf(verb, BODY) - widthOf(note, SMALL) - 28;
  const shown = isPath ? fitPath(relativePath(target, project), room, font) : fit(target, room, font);
  return (
    text(x, y, '', `${span('muted', verb)} ${span(isCode ? 'm' : 'text', shown)}`) +
    text(RIGHT, y, 's e', lines ? counts(lines) : span(tone, note))
  );
}

export function stepRow(event: SessionEvent, y: number, project: string | null): string {
  const x = LEFT + 60;
  const isUser = toneOf(event) === 'link';
  const words = (): string => xml(fit(('text' in event && withoutMarkdown(event.text)) || 'An image', RIGHT - x, BODY));
  return (
    (isUser
      ? `<rect x="${LEFT - 10}" y="${y - 18}" width="${RIGHT - LEFT + 20}" height="26" rx="6" class="chosen"/>`
      : '') +
    text(LEFT + 28, y, 's e muted', event.step) +
    `<circle cx="${LEFT + 44}" cy="${y - 5}" r="3" class="${toneOf(event)}"/>` +
    (isToolCall(event) ? callRow(event, x, y, project) : text(x, y, event.type === 'notice' ? 'muted' : '', words()))
  );
}

/** The whole session from left to right, each bar as its most telling step. */
export function track(events: SessionEvent[]): string {
  const heights = { link: 22, failed: 16, stopped: 16, passed: 12, quiet: 6 };
  const runs = divide(events, BARS);
  const pitch = (RIGHT - LEFT) / runs.length;
  const width = Math.min(5, pitch - 3);
  const paths = new Map<string, string>();
  runs.forEach((run, index) => {
    const tones = new Set(run.map(toneOf));
    const [tone, height] = Object.entries(heights).find(([name]) => tones.has(name)) ?? ['quiet', 0];
    const bar = `M${(LEFT + (index + 0.5) * pitch - width / 2).toFixed(1)} ${TRACK_Y}v-${height}h${width.toFixed(1)}v${height}z`;
    paths.set(tone, (paths.get(tone) ?? '') + bar);
  });
  return [...paths].map(([tone, path]) => `<path class="${tone}" d="${path}"/>`).join('');
}

export function figures({ changed, latestChecks }: Overview, stats: Stats): string {
  const tests = leadingTests(latestChecks);
  const [time = '', cost = ''] = effortOf(stats);
  const verdict = tests ? verdictOf(tests) : { tone: 'muted', text: 'none seen' };
  const value = (words: string, width: number, tone = 'text'): string => span(tone, fit(words, width, BODY));
  const isCounted = stats.costBasis === 'client';
  const columns: [x: number, label: string, value: string][] = [
    [
      0,
      changed.files ? `${plural(changed.files, 'file')} changed` : 'Changes',
      changed.files ? counts(changed) : span('muted', 'none seen'),
    ],
    [
      150,
      tests?.editedAfter.count ? 'Last test run (files edited since)' : 'Last test run',
      value(verdict.text, 240, verdict.tone),
    ],
    [400, plural(stats.toolCalls, 'tool call'), value(time.replace(/^time /, ''), 165)],
    [570, isCounted ? 'Client’s own count' : 'Estimated cost', value(cost.replace(/^cost | by the .*/, ''), 150)],
  ];
  return columns
    .map(
      ([x, label, content]) =>
        text(LEFT + x, HEIGHT - 42, 's muted', label) + text(LEFT + x, HEIGHT - 21, 'b', content),
    )
    .join('');
}
