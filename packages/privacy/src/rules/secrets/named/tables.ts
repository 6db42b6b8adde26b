import { isGibberish, matchAt } from '../../finding.ts';
import { lineBefore, linesAfter, type Piece, PREFIX_OF_LINE, unwrapped } from '../patterns.ts';
import { isNoWord, isPassphrase, isSecretLiteral } from '../values.ts';
import { type Form, groupAt, type Name } from './assignments.ts';
import { kindOfName } from './secret-names.ts';

/** What stands before a name in the first columns of a table, or before a directive: `ENV`, `config set`. */
const OPENS_ROW = /(?:^|[|│┃║]|\t| {2})[\s`*]*(?:[\w/-]+ ){0,2}(?:\/[\w/-]*)?$/;
/** The cell after a name, past a cell that gives its type. */
const NEXT_CELL =
  /[`*]{0,2}(?: {0,80}[|│┃║] {0,80}|[ \t]{2,80}|\t|,(?! ))(?:(?:SecureString|String|string)[ \t|│]{1,40})?[`"]?([^\s|│┃║`",]+)(?=[`"]?(?:[ \t]*(?:[|│┃║]|\r?\n|$)|\t| {2}|,\S))/dy;
/** `requirepass …` in redis.conf, `ENV DB_PASSWORD …`, `password …` in .netrc. */
const ARGUMENT = / ["']?([^\s"'`;,()=]+=*)(?=["']?;?[ \t]*(?:\r?\n|$|#))/dy;

/** The name of a resource: `shop-tls-v2`. Hexadecimal letters spell no word. */
const SLUG = /^(?=.*\b(?![a-f]+\b)[a-z]{3,}\b)[a-z\d]+(?:[-.][a-z\d]+)+$/;

/** A cell also holds types, descriptions and states, so a plain word there is not taken for a secret. */
const isSecretCell = (name: string, value: string): boolean =>
  (kindOfName(name) === 'password' ? isNoWord(value) || isPassphrase(value) : isNoWord(value) && !SLUG.test(value)) &&
  !/\s|^[*&[\]]+\w|^[\w.]+[([<].*[)\]>]$/.test(value) &&
  isSecretLiteral(name, value);

/** A row that has the name in one cell and the value in the next. */
export const inRow: Form = (text, name) => {
  const cell = groupAt(text, name.end, NEXT_CELL);
  const piece = cell ?? groupAt(text, name.end, ARGUMENT);
  if (!piece) return;
  const before = lineBefore(text, name.start).replace(PREFIX_OF_LINE, '');
  if (/^(?:ENV|set -\w+|setenv|setx) $/.test(before) && isSecretLiteral(name.text, piece.text)) return [piece];
  const opens = cell && text[name.end] !== ',' ? OPENS_ROW.test(before) : /^\s*$/.test(before);
  // Alternatives of a regular expression.
  if (text[name.end] === '|' && !(before === '|' || (/^[\w|]*$/.test(before) && /\d/.test(piece.text)))) return;
  if (!cell && name.kind === 'vague') return;
  const isType = /^[a-z\d]+\.[A-Z]\w+$/.test(piece.text);
  return opens && !isType && isSecretCell(name.text, piece.text) ? [piece] : undefined;
};

/** A cell of each kind of table: with borders, with tabs, CSV, and aligned with spaces. */
const LAYOUTS: [divider: RegExp, cell: RegExp][] = [
  [/[|│┃║]/, /(?<=^|[|│┃║])[^|│┃║]*/g],
  [/\t/, /(?<=^|\t)[^\t]*/g],
  [/\S,\S/, /(?<=^|,)(?:"[^"]*"|[^,]*)/g],
  [/\S;\S/, /(?<=^|;)(?:"[^"]*"|[^;]*)/g],
  [/\S {2}/, /\S+(?: \S+)*/g],
];
const REST_OF_HEADER = /[\w \t|│┃║,;"*`()#-]{0,300}(?=\r?\n)/y;
const HEADING = /^[*`]*(?!\d|[a-z\d]+-[a-z])[\w #()-]{0,40}[*`]*$/;
const RULER = /^[\s|│┃║:+=\u2500-\u257f-]+$/;

function cellsOf({ text, start }: Piece, cell: RegExp): Piece[] {
  return [...text.matchAll(cell)].map((match) => unwrapped({ text: match[0], start: start + match.index }));
}

function headerAround(text: string, name: Name): Piece | undefined {
  const rest = matchAt(text, name.end, REST_OF_HEADER)?.[0];
  if (rest === undefined || !/^["*`]*(?: *[|│┃║]|[,;]\S|\t| {2}| *$)/.test(rest)) return;
  const before = lineBefore(text, name.start).replace(PREFIX_OF_LINE, '');
  return { text: before + name.text + rest, start: name.start - before.length };
}

/** A column whose heading is the name. */
export const inColumn: Form = (text, name) => {
  const header = headerAround(text, name);
  const cell = header && LAYOUTS.find(([divider]) => divider.test(header.text.trim()))?.[1];
  if (!header || !cell) return;
  const headings = cellsOf(header, cell);
  if (!headings.every((heading) => HEADING.test(heading.text))) return;
  const column = headings.findLastIndex(({ start }) => start <= name.start);
  const pieces: Piece[] = [];
  // Where a ruler or commas show that the first line is a header, a plain word under `password` is one.
  let isCertain = /[,;]/.test(header.text) && !/^\s/.test(header.text);
  let rows = 0;
  for (const line of linesAfter(text, name.end)) {
    if (RULER.test(line.text)) {
      isCertain ||= !rows && line.text.includes('|') === header.text.includes('|');
      isCertain ||= !rows && line.text.includes('+');
      continue;
    }
    const cells = cellsOf(line, cell);
    const piece = cells[column];
    if (!piece || cells.length !== headings.length || piece.text === headings[column]?.text) break;
    const isPlain = isCertain && name.kind === 'password' && /^[a-z]{6,}$/.test(piece.text);
    if (
      isPlain
        ? isSecretLiteral(name.text, piece.text)
        : isSecretCell(name.text, piece.text) && (isCertain || isGibberish(piece.text) || !/[_.]/.test(piece.text))
    )
      pieces.push(piece);
    // A table that has shown no secret in so many rows is a list of names, each of which would be read as a header.
    else if (!isCertain && !pieces.length && rows >= 8) break;
    rows++;
  }
  return pieces.length ? pieces : undefined;
};

const COLUMNS_THEN_VALUES = /["`\]]?((?:, ?["`[]?\w{1,40}["`\]]?){0,40})\)\s{1,20}VALUES\s{0,20}/iy;
const SQL_ROW = /,?\s{0,40}\(((?:'(?:[^'\n]|'')*'|\([^()\n]*\)|[^'()\n])*)\)/dy;
const SQL_VALUE = /(?:'(?:[^']|'')*'|\([^()]*\)|[^',()])+/g;

/** `INSERT INTO users (name, password) VALUES ('ann', '…')`. */
export const inserted: Form = (text, name) => {
  const [lead, later = ''] = matchAt(text, name.end, COLUMNS_THEN_VALUES) ?? [];
  if (!lead) return;
  const pieces: Piece[] = [];
  let row = groupAt(text, name.end + lead.length, SQL_ROW);
  for (; row; row = groupAt(text, row.start + row.text.length + 1, SQL_ROW)) {
    const piece = cellsOf(row, SQL_VALUE).at(-later.split(',').length);
    if (piece && text[piece.start - 1] === "'" && isSecretLiteral(name.text, piece.text)) pieces.push(piece);
  }
  return pieces;
};
