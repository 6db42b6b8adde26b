/** The viewer's colours, light then dark. */
export const COLOURS = {
  page: ['#fff', '#15171a'],
  panel: ['#f4f4f2', '#1f2226'],
  text: ['#1d1f23', '#e5e7ea'],
  muted: ['#5c626b', '#9ca3ad'],
  link: ['#2456c4', '#86adff'],
  passed: ['#1b7340', '#62c58a'],
  failed: ['#b92b27', '#ff8d85'],
  stopped: ['#8a5a00', '#e2b355'],
  line: ['#dededa', '#32363c'],
  quiet: ['#b9bbbd', '#50565e'],
  chosen: ['#eef3fd', '#1b2434'],
};

/** Plain rules, since some converters know no custom properties. */
const palette = (scheme: number): string =>
  `svg{fill:${COLOURS.text[scheme]}}.edge{stroke:${COLOURS.line[scheme]}}${Object.entries(COLOURS)
    .map(([name, values]) => `.${name}{fill:${values[scheme]}}`)
    .join('')}`;

const TYPE =
  'svg{font:14px system-ui,-apple-system,"Segoe UI",Roboto,sans-serif}.b{font-weight:600}.s{font-size:12px}' +
  '.l{font-size:15px}.h{font-size:19px}.e{text-anchor:end}' +
  '.m{font:13px ui-monospace,"SF Mono",Menlo,Consolas,"DejaVu Sans Mono",monospace}';

export type Keyframe = [seconds: number, rules: string];

/** Collects the animations of one loop. Without them, the picture is its still frame. */
export class Stylesheet {
  private readonly animations: string[] = [];

  constructor(private readonly seconds: number) {}

  /** Gives the class that plays these frames. */
  animate(frames: Keyframe[]): string {
    const name = `a${this.animations.length}`;
    const steps = frames.map(([at, rules]) => `${Number(((at / this.seconds) * 100).toFixed(2))}%{${rules}}`);
    this.animations.push(
      `.${name}{animation:${name} ${this.seconds.toFixed(1)}s infinite}@keyframes ${name}{${steps.join('')}}`,
    );
    return name;
  }

  toString(): string {
    return `${TYPE}${palette(0)}@media(prefers-color-scheme:dark){${palette(1)}}@media(prefers-reduced-motion:no-preference){${this.animations.join('')}}`;
  }
}
