// Text as a reader takes it in: escapes, percent codes and entities stand for their characters.

/** An accent follows its letter as a combining mark. These are the marks by their names in HTML, as in `&uuml;`. */
const ACCENTS: Record<string, string> = {
  acute: '\u0301',
  breve: '\u0306',
  caron: '\u030c',
  cedil: '\u0327',
  circ: '\u0302',
  dblac: '\u030b',
  dot: '\u0307',
  grave: '\u0300',
  macr: '\u0304',
  ogon: '\u0328',
  ring: '\u030a',
  slash: '\u0308',
  strok: '',
  tilde: '\u0303',
  uml: '\u0308',
};

const ENTITIES = new Map(
  Object.entries({
    aelig: 'æ',
    amp: '&',
    apos: "'",
    eth: 'ð',
    gt: '>',
    lsquo: "'",
    lt: '<',
    nbsp: ' ',
    oelig: 'œ',
    quot: '"',
    rsquo: "'",
    shy: '',
    szlig: 'ß',
    thorn: 'þ',
    zerowidthspace: '',
    zwj: '',
    zwnj: '',
  }),
);

/** What Unicode does not take apart. `æ` and `ø` are transliterated as `ä` and `ö` are. */
const PLAIN_FORMS: Record<string, string> = {
  ß: 'ss',
  æ: 'a\u0308',
  ø: 'o\u0308',
  œ: 'o\u0308',
  ð: 'd',
  đ: 'd',
  ı: 'i',
  ł: 'l',
  þ: 'th',
  '‘': "'",
  '’': "'",
  ʼ: "'",
  '´': "'",
};

const BYTE = String.raw`(?:%(?:25)?|\\{1,4}x|=)`;
const CODE = new RegExp(
  [
    // A character's UTF-8 bytes: in hexadecimal, or in octal as git prints a path.
    String.raw`(${BYTE}[c-f][\da-f](?:${BYTE}[89ab][\da-f]){1,3})`,
    String.raw`(\\{1,4}3[0-7]{2}(?:\\{1,4}2[0-7]{2}){1,3})`,
    String.raw`(?:%(?:25)?|\\{1,4}x)([\da-f]{2})`,
    String.raw`(?:\\{1,4}|%)u(000[01][\da-f]{4}|[\da-f]{4}|\{[\da-f]{1,6}\})`,
    String.raw`&(?:amp;)?(#\d{1,7}|#x[\da-f]{1,6}|[a-z]{2,16});`,
    String.raw`[\ud800-\udbff][\udc00-\udfff]|[^\0-\x7f]`,
  ].join('|'),
  'gi',
);

const utf8 = new TextDecoder();
const fromBytes = (digits: string[] | null, radix: number): string =>
  utf8.decode(Uint8Array.from(digits ?? [], (each) => Number.parseInt(each, radix)));
const fromNumber = (point: number): string => (point <= 0x10ffff ? String.fromCodePoint(point) : '');

function fromEntity(name: string): string {
  if (name[0] === '#') return fromNumber(Number(`0${name.slice(1)}`));
  const accent = name.slice(1);
  if (Object.hasOwn(ACCENTS, accent)) return `${name[0]}${ACCENTS[accent]}`;
  // Nearly all other entities in running text are spaces and punctuation.
  return ENTITIES.get(name.toLowerCase()) ?? '-';
}

function characterOf([whole, bytes, octal, byte, point, entity]: RegExpExecArray): string {
  if (bytes) return fromBytes(bytes.replaceAll('%25', '%').match(/[\da-f]{2}/gi), 16);
  if (octal) return fromBytes(octal.match(/\d+/g), 8);
  if (entity) return fromEntity(entity);
  const digits = byte ?? point?.replace(/[{}]/g, '');
  return digits ? fromNumber(Number.parseInt(digits, 16)) : whole;
}

function plainForm(character: string): string {
  const lower = character.toLowerCase();
  const form = PLAIN_FORMS[lower];
  if (!form) return character.normalize('NFKD').replace(/\p{Cf}/gu, '');
  return lower === character ? form : form.toUpperCase();
}

/** Text in most scripts repeats a few thousand characters, and each is worked out once. */
const known = new Map<string, string>();
const MOST_KNOWN = 20_000;

function readingOf(code: RegExpExecArray): string {
  let reading = known.get(code[0]);
  if (reading === undefined) {
    reading = plainForm(characterOf(code));
    if (known.size < MOST_KNOWN) known.set(code[0], reading);
  }
  return reading;
}

/** Accents are split from their letters, invisible characters are gone, and every apostrophe is straight. */
export function decoded(text: string): string {
  let result = '';
  let position = 0;
  for (const code of text.matchAll(CODE)) {
    const reading = readingOf(code);
    if (reading === code[0]) continue;
    result += text.slice(position, code.index) + reading;
    position = code.index + code[0].length;
  }
  return result + text.slice(position);
}

/** Where in `text` each of the `length` characters of its decoded form starts and ends. */
export function originsOf(text: string, length: number): { starts: Uint32Array; ends: Uint32Array } {
  const starts = new Uint32Array(length);
  const ends = new Uint32Array(length);
  let position = 0;
  let count = 0;
  const copyUpTo = (end: number): void => {
    for (; position < end; count++) {
      starts[count] = position++;
      ends[count] = position;
    }
  };
  for (const code of text.matchAll(CODE)) {
    copyUpTo(code.index);
    const next = count + readingOf(code).length;
    position += code[0].length;
    starts.fill(code.index, count, next);
    ends.fill(position, count, next);
    count = next;
  }
  copyUpTo(text.length);
  return { starts, ends };
}
