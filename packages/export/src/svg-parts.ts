import {
  baseName,
  formatNumber,
  isToolCall,
  type LineCounts,
  type Overview,
  plural,
  type SessionEvent,
  type Stats,
  summariseCall,
  type ToolCall,
} from '@vibe-replay/model';
import { divide } from './svg-scenes.ts';
import { type Font, fit, widthOf, withoutMarkdown, wrap, xml } from './svg-text.ts';
import { describeLines, effortOf, verdictOf } from './wording.ts';

export const WIDTH = 760;
export const HEIGHT = 432;
export const LEFT = 28;
export const RIGHT = WIDTH - LEFT;
export const TRACK_Y = 344;
export const SMALL: Font = { size: 12 };
export const BODY: Font = { size: 14 };
const LARGE: Font = { size: 15 };
const MONO: Font = { size: 13, isMono: true };
const BARS = 88;

/** `content` is XML. */
export const text = (x: number, y: number, classes: string, content: string): string =>
  content && `<text x="${x}" y="${y}"${classes && ` class="${classes}"`}>${content}</text>`;
const span = (classes: string, words: string): string => `<tspan class="${classes}">${xml(words)}</tspan>`;
const counts = ({ added, removed }: LineCounts): string =>
  `${span('passed', `+${formatNumber(added)}`)} ${span('failed', `−${formatNumber(removed)}`)}`;

/** The still frame: what was asked, and what came of it. */
export function poster({ asked, outcome }: Overview): string {
  const x = LEFT + 84;
  const lines = (words: string, count: number): string[] => wrap(withoutMarkdown(words), RIGHT - x - 8, LARGE, count);
  const answer = (label: string, y: number, all: string[]): string =>
    text(LEFT + 4, y, 's b muted', label) + all.map((line, index) => text(x, y + index * 23, 'l', xml(line))).join('');
  const request = lines(asked?.text.trim() || 'No prompt was recorded', 3);
  const height = request.length * 23 + 20;
  return (
    `<rect x="${LEFT - 10}" y="96" width="${RIGHT - LEFT + 20}" height="${height}" rx="6" class="chosen"/>` +
    answer('Asked', 123, request) +
    answer('Outcome', 128 + height, lines(outcome?.text.trim() || 'No reply was recorded', 7 - request.length))
  );
}

function toneOf(event: SessionEvent): string {
  if (event.type === 'prompt' || event.type === 'command') return 'link';
  if (!isToolCall(event)) return 'quiet';
  if (event.outcome === 'failed') return 'failed';
  return event.outcome === 'rejected' ? 'stopped' : event.kind === 'edit' ? 'passed' : 'quiet';
}

function callRow(call: ToolCall, x: number, y: number): string {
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
  const shown = fit(isPath && widthOf(target, font) > room - font.size ? `…/${baseName(target)}` : target, room, font);
  return (
    text(x, y, '', `${span('muted', verb)} ${span(isCode ? 'm' : 'text', shown)}`) +
    text(RIGHT, y, 's e', lines ? counts(lines) : span(tone, note))
  );
}

export function stepRow(event: SessionEvent, y: number): string {
  const x = LEFT + 60;
  const isUser = toneOf(event) === 'link';
  const words = (): string => xml(fit(('text' in event && withoutMarkdown(event.text)) || 'An image', RIGHT - x, BODY));
  return (
    (isUser
      ? `<rect x="${LEFT - 10}" y="${y - 18}" width="${RIGHT - LEFT + 20}" height="26" rx="6" class="chosen"/>`
      : '') +
    text(LEFT + 28, y, 's e muted', event.step) +
    `<circle cx="${LEFT + 44}" cy="${y - 5}" r="3" class="${toneOf(event)}"/>` +
    (isToolCall(event) ? callRow(event, x, y) : text(x, y, event.type === 'notice' ? 'muted' : '', words()))
  );
}

/** The whole session from left to right, each bar as its most telling step. */
export function track(events: SessionEvent[]): string {
  const heights = { link: 22, failed: 16, stopped: 16, passed: 12, quiet: 6 };
  const runs = divide(events, BARS);
  const pitch = (RIGHT - LEFT + 3) / runs.length;
  const paths = new Map<string, string>();
  runs.forEach((run, index) => {
    const tones = new Set(run.map(toneOf));
    const [tone, height] = Object.entries(heights).find(([name]) => tones.has(name)) ?? ['quiet', 0];
    const bar = `M${(LEFT + index * pitch).toFixed(1)} ${TRACK_Y}v-${height}h${(pitch - 3).toFixed(1)}v${height}z`;
    paths.set(tone, (paths.get(tone) ?? '') + bar);
  });
  return [...paths].map(([tone, path]) => `<path class="${tone}" d="${path}"/>`).join('');
}

export function figures({ changed, tests }: Overview, stats: Stats): string {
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
      tests?.editedAfter.length ? 'Last test run, before later edits' : 'Last test run',
      value(verdict.text, 240, verdict.tone),
    ],
    [400, plural(stats.toolCalls, 'tool call'), value(time, 165)],
    [570, isCounted ? 'Client’s own count' : 'Estimated cost', value(cost.replace(/^cost | by the .*/, ''), 150)],
  ];
  return columns
    .map(
      ([x, label, content]) =>
        text(LEFT + x, HEIGHT - 42, 's muted', label) + text(LEFT + x, HEIGHT - 21, 'b', content),
    )
    .join('');
}
