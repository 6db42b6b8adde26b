import { styleText } from 'node:util';
import type { Progress } from '@vibe-replay/discovery';
import { jsonText, terminalText } from '@vibe-replay/model';
import { Help } from 'commander';

export const EXIT = { failure: 1, usage: 2, interrupted: 130 };

export type Style = 'bold' | 'dim' | 'red' | 'green' | 'yellow';

export const isInteractive = (): boolean => !!(process.stderr.isTTY && process.stdin.isTTY) && !process.env.CI;

const isColoured = (stream: NodeJS.WriteStream): boolean =>
  stream.isTTY && !process.env.NO_COLOR && process.env.TERM !== 'dumb';

/** The text can quote a session, so its own control codes are dropped. */
function styled(style: Style, text: string, stream: NodeJS.WriteStream = process.stderr): string {
  const safe = terminalText(text);
  return isColoured(stream) ? styleText(style, safe, { validateStream: false }) : safe;
}

/** For standard output. */
export const out = (style: Style, text: string): string => styled(style, text, process.stdout);

/** In a terminal, breaks at spaces and indents what follows. Not for a command, which must stay one line to be copied. */
export const wrapped = (text: string, { columns }: NodeJS.WriteStream = process.stderr, indent = ''): string =>
  columns ? new Help().boxWrap(text, columns - indent.length).replaceAll('\n', `\n${indent}`) : text;

const ERASE_LINE = '\r\x1b[K';
let progressShown = false;

export function clearProgress(): void {
  if (progressShown) process.stderr.write(ERASE_LINE);
  progressShown = false;
}

/** Messages go to standard error. They can quote a session, whose control codes must not reach the terminal. */
export function say(message: string, style?: Style): void {
  clearProgress();
  process.stderr.write(`${style ? styled(style, message) : terminalText(message)}\n`);
}

export const warn = (message: string): void => say(wrapped(`warning: ${message}`), 'yellow');

/** The command goes on, but will end as a failure. */
export function fail(message: string): void {
  say(`error: ${message}`, 'red');
  process.exitCode = EXIT.failure;
}

/** The codes that `styled` starts and ends each `Style` with. */
const STYLE_CODE = /(\x1b\[(?:1|2|22|3[1239])m)/;

/** For reports and JSON. No control code passes but those of `styled`. Other data goes through `writeStdout`. */
export function print(text: string): void {
  clearProgress();
  const parts = isColoured(process.stdout) ? text.split(STYLE_CODE) : [text];
  const safe = parts.map((part, index) => (index % 2 ? part : terminalText(part)));
  process.stdout.write(`${safe.join('')}\n`);
}

export const printJson = (value: unknown): void => print(jsonText(value, 2));

/** The columns that a line of standard output may take. */
export const outputWidth = (): number => process.stdout.columns || Number.POSITIVE_INFINITY;

const BAR_WIDTH = 20;

/** Says nothing about quick work. In a terminal it redraws one line; in a log it names each slow stage once. */
function createProgress(): Progress {
  let label = '';
  let total = 1;
  let done = 0;
  let nextDraw = Number.POSITIVE_INFINITY;
  const logged = new Set<string>();
  const redraws = (): boolean => process.stderr.isTTY && process.env.TERM !== 'dumb';
  const draw = (): void => {
    if (performance.now() < nextDraw || logged.has(label)) return;
    if (!redraws()) {
      logged.add(label);
      process.stderr.write(`${label}…\n`);
      return;
    }
    nextDraw = performance.now() + 80;
    const share = Math.min(1, done / total);
    const filled = Math.round(share * BAR_WIDTH);
    const bar = `${'━'.repeat(filled)}${styled('dim', '─'.repeat(BAR_WIDTH - filled))}`;
    progressShown = true;
    process.stderr.write(`${ERASE_LINE}${label}${total ? ` ${bar} ${Math.floor(share * 100)}%` : '…'}`);
  };
  return {
    start(newLabel, newTotal) {
      label = terminalText(newLabel);
      total = newTotal;
      done = 0;
      nextDraw = progressShown ? 0 : performance.now() + (redraws() ? 250 : 1000);
      draw();
    },
    advance(amount) {
      done += amount;
      draw();
    },
  };
}

export const progress: Progress = createProgress();
