import { flatten, type Session } from '@vibe-replay/model';
import { eachString } from '../redact/strings.ts';

/** An image that is spelled out in a text, from `start` up to `end`. */
interface InlineImage {
  start: number;
  end: number;
  mediaType: string;
  /** Estimated from its length. */
  bytes: number;
}

/** How each format opens in base64. Any XML opens alike, so SVG is told by `<svg` at each of its three alignments. */
const SIGNATURES: [type: string, opening: string][] = [
  ['png', 'iVBORw0KGg'],
  ['jpeg', String.raw`(?:\\*/|%2F)9j(?:\\*/|%2F)`],
  ['gif', 'R0lGOD'],
  ['webp', 'UklGR.{6}XRUJQ'],
  ['svg+xml', String.raw`PHN2Z|(?:PD94bW|PCFET0|PCEtL)(?=[\w+/\s\\]{0,600}?(?:PHN2Z|xzdm|8c3Zn))`],
  ['bmp', 'Qk[0-3].{5}AAAA'],
  ['tiff', 'SUkqA|TU0AK'],
  ['x-icon', 'AAABAA[E-Z]A'],
  ['avif', 'AAAA.GZ0eXBhdml'],
  ['heic', 'AAAA.GZ0eXB(?:oZWl|taWY)'],
];

/** The head of a `data:` address, whose slash JSON may have escaped. */
const ADDRESS = String.raw`(?:data|DATA|Data)(?::|%3A)(?:image|IMAGE|Image)(?:\\*/|%2F)([\w.+%-]{1,40}?)((?:;|%3B)[^,"'\n]{0,80}?)?(?:,|%2C)`;
const OPENING = new RegExp(
  String.raw`${ADDRESS}|(?<=^|[^A-Za-z0-9]|\\n|%2C)(?:${SIGNATURES.map(([, opening]) => `(${opening})`).join('|')})`,
  'g',
);

/** Base64 as it stands in text, JSON or an address. Masking runs first, and may have replaced a piece. */
const PIECE = /[\w+/=%-]+|\\+(?:\/|u00[23][bdf])|\[masked[^\]\n]{0,80}\]/iy;
/** A line break, real or escaped, with the sign of a diff, a line number or the quotes of a continued string. */
const BREAK = /(?:["'] ?[+,\\]?|\\)?(?:\r?\n|(?:\\+r)?\\+n)[-+]?(?: *\d+[\t→|])?[ \t]*["']?/y;
const SHORTEST_IMAGE = 24;
const SHORTEST_WRAPPED_LINE = 40;

function endOf(pattern: RegExp, text: string, from: number): number {
  pattern.lastIndex = from;
  return pattern.test(text) ? pattern.lastIndex : from;
}

function endOfLine(text: string, from: number): number {
  let end = from;
  for (let next = endOf(PIECE, text, end); next > end; next = endOf(PIECE, text, end)) end = next;
  return end;
}

/** Follows base64 through wrapped lines. Only the last may be short, and then it is no word that opens a sentence. */
function endOfBase64(text: string, from: number): number {
  let end = endOfLine(text, from);
  let isFull = end - from >= SHORTEST_WRAPPED_LINE && end - from <= 80;
  while (text[end - 1] !== '=') {
    const start = endOf(BREAK, text, end);
    const next = endOfLine(text, start);
    if (next - start < SHORTEST_WRAPPED_LINE)
      return isFull && next > start && !/[ :]/.test(text[next] ?? '') ? next : end;
    isFull = true;
    end = next;
  }
  return end;
}

/** SVG in an address can hold spaces and quotes, so it runs to its closing tag, or else to the paragraph's end. */
function endOfSvg(text: string, from: number): number {
  const tags = /(?:<|%3C|&lt;|\\u003c)(?:svg|(\\*\/|%2F)svg(?:>|%3E|&gt;|\\u003e))|(\n\n)/gi;
  tags.lastIndex = from;
  let depth = 0;
  for (let tag = tags.exec(text); tag; tag = tags.exec(text)) {
    if (tag[2]) return tag.index;
    depth += tag[1] ? -1 : 1;
    if (depth <= 0) return tags.lastIndex;
  }
  return text.length;
}

/** The images in a text: `data:` addresses, and base64 that opens as an image does, whatever field holds it. */
function inlineImagesIn(text: string): InlineImage[] {
  const images: InlineImage[] = [];
  OPENING.lastIndex = 0;
  for (let found = OPENING.exec(text); found; found = OPENING.exec(text)) {
    const [, named, parameters = '', ...signatures] = found;
    const body = named ? OPENING.lastIndex : found.index;
    const isBase64 = !named || /base64/i.test(parameters);
    const isMarkup = !isBase64 && endOf(/(?:\s|%20|%0A)*(?:<|%3C|&lt;|\\u003c)/iy, text, body) > body;
    const end = isMarkup ? endOfSvg(text, body) : endOfBase64(text, body);
    // Code that builds an address, or tests for a signature, holds no image.
    if (end - body < (named ? 8 : SHORTEST_IMAGE)) continue;
    const type = named?.toLowerCase().replace('%2b', '+') ?? SIGNATURES[signatures.findIndex(Boolean)]?.[0];
    const bytes = Math.floor((end - body) * (isBase64 ? 0.75 : 1));
    images.push({ start: found.index, end, mediaType: `image/${type}`, bytes });
    OPENING.lastIndex = end;
  }
  return images;
}

/** A wrapped image's line breaks stay, each with the sign that it has in a diff, so that lines keep their numbers. */
export function withoutInlineImages(text: string): string {
  let kept = '';
  let position = 0;
  for (const { start, end } of inlineImagesIn(text)) {
    const breaks = text.slice(start, end).match(/\n[-+ ]?/g) ?? [];
    kept += `${text.slice(position, start)}[image left out]${breaks.join('')}`;
    position = end;
  }
  return kept + text.slice(position);
}

/** Each image that a session's texts spell out, once, with the steps that hold it. */
export function imagesInText(session: Session): { steps: string[]; mediaType: string; bytes: number }[] {
  const found = new Map<string, { steps: Set<string>; mediaType: string; bytes: number }>();
  const look = (part: object, steps: string[]): void =>
    eachString(part, (text) => {
      for (const { start, end, mediaType, bytes } of inlineImagesIn(text)) {
        const data = text.slice(start, end);
        const image = found.get(data) ?? { steps: new Set(), mediaType, bytes };
        for (const step of steps) image.steps.add(step);
        found.set(data, image);
      }
    });
  for (const event of flatten(session.events)) look({ ...event, events: [] }, [event.step]);
  for (const change of session.changes) look(change, change.steps);
  return [...found.values()].map((image) => ({ ...image, steps: [...image.steps] }));
}
