/** Colour and cursor sequences, then titles and links (OSC), then short escapes. */
const ESCAPES = /\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)|\x1b[()][A-Z0-9]|\x1b[78=>DEMc]/g;
const CONTROLS = /[\x00-\x08\x0b\x0c\x0e-\x1a\x1c-\x1f\x7f-\x9f]/g;
const ANY_CONTROL = /[\x00-\x08\x0b-\x1f\x7f-\x9f]/;

/** Drops terminal control codes except colours, and makes every line end in a newline. */
export function withColoursOnly(text: string): string {
  if (!ANY_CONTROL.test(text)) return text;
  return text
    .replace(ESCAPES, (code) => (code[1] === '[' && code.endsWith('m') ? code : ''))
    .replace(/\x1b(?!\[[\d;:]*m)/g, '')
    .replace(/\r\n?/g, '\n')
    .replace(CONTROLS, '');
}

export const plainText = (text: string): string =>
  ANY_CONTROL.test(text) ? withColoursOnly(text).replace(ESCAPES, '') : text;

/** One line of at most `length` characters, cut between code points. Redact before calling this. */
export function oneLine(text: string, length: number): string {
  const line = plainText(text.trimStart().slice(0, length * 8))
    .replace(/\s+/g, ' ')
    .trim();
  if (line.length <= length) return line;
  return `${[...line]
    .slice(0, length - 1)
    .join('')
    .trimEnd()}…`;
}

/** For sorting by code units, which is the same in every locale and puts ISO times in order. */
export const compareText = (a: string, b: string): number => Number(a > b) - Number(a < b);

/** The lines of a text, without the empty one that follows a final newline. */
export function linesOf(text: string): string[] {
  const lines = text.split('\n');
  if (lines.at(-1) === '') lines.pop();
  return lines;
}

/** What JSON leaves as it is, though a terminal acts on it or a line reader splits on it: C1, direction marks, U+2028. */
const UNSAFE_IN_JSON = /[\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g;
/** All that a terminal acts on, but for the tab and the newline. */
const UNSAFE = new RegExp(String.raw`[\x00-\x08\x0b-\x1f]|${UNSAFE_IN_JSON.source}`, 'g');

const escaped = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** For a message in a terminal: without control codes, and without what changes the direction of text. */
export const terminalText = (text: string): string => plainText(text).replace(UNSAFE, '');

/** For data in a terminal: the same characters are written out as JSON would, so that none is hidden. */
export const withVisibleControls = (text: string): string => text.replaceAll('\r\n', '\n').replace(UNSAFE, escaped);

/** JSON that is safe to print and to read line by line, and that parses to the same value. */
export const jsonText = (
  value: unknown,
  indent?: number,
  replacer?: (key: string, value: unknown) => unknown,
): string => JSON.stringify(value, replacer, indent).replace(UNSAFE_IN_JSON, escaped);

/** One word of text to a shell. */
export const shellWord = (arg: string): string =>
  /^[\w@%+=:,./-]+$/.test(arg) ? arg : `'${arg.replaceAll("'", `'\\''`)}'`;

const octal = (char: string): string =>
  [...new TextEncoder().encode(char)].map((byte) => `\\0${byte.toString(8).padStart(3, '0')}`).join('');

/** The same in visible characters. `printf` makes the others, since not every shell knows `$'…'`. */
function visibleWord(arg: string): string {
  if (!/[\t\n]/.test(arg) && arg.search(UNSAFE) < 0) return shellWord(arg);
  // The shell drops final newlines from a command's output, so those stay in quotes.
  const body = arg.replace(/(?<!\n)\n+$/, '');
  const newlines = arg.slice(body.length);
  const codes = body.replace(/[\t\n\\'"!]/g, octal).replace(UNSAFE, octal);
  return `"$(printf %b '${codes}')"${newlines && shellWord(newlines)}`;
}

/** A command for `sh`, in which every argument stays one word of text. */
export const posixCommand = (args: string[]): string => args.map(visibleWord).join(' ');

/** A string in PowerShell, which takes curly quotes for straight ones. What `spelled` matches is given by its code. */
export function powerShellString(text: string, spelled: RegExp): string {
  const quoted = `'${text.replace(/['‘’‚‛]/g, '$&$&')}'`;
  const byCode = (found: string): string => found.replace(/./gs, (unit) => `'+[char]${unit.charCodeAt(0)}+'`);
  return quoted.search(spelled) < 0 ? quoted : `(${quoted.replace(spelled, byCode)})`;
}

/** Unquoted, PowerShell would read `3.10` and `12e4` as numbers. */
const powerShellWord = (arg: string): string =>
  /^(?:[a-z][\w:./\\-]*|--[a-z-]+|[1-9]\d{0,8}|\.)$/i.test(arg)
    ? arg
    : powerShellString(arg, new RegExp(`[\\t\\n]|${UNSAFE.source}`, UNSAFE.flags));

/** In a page, the reader's system counts. */
const isWindows = (): boolean => /^win/i.test(typeof process === 'undefined' ? navigator.platform : process.platform);

/** A command for a person to see and to paste into their shell: on Windows, PowerShell 5.1 or later. */
export const commandText = (args: string[]): string =>
  isWindows() ? args.map(powerShellWord).join(' ') : posixCommand(args);

/** The same, for commands that must run in a folder, each only if all before it succeeded. */
export function commandTextIn(folder: string, ...commands: string[][]): string {
  if (!isWindows()) return [['cd', folder], ...commands].map(commandText).join(' && ');
  const rest = commands.reduceRight((after, args) => `; if ($?) { ${commandText(args)}${after} }`, '');
  return `cd -LiteralPath ${powerShellWord(folder)}${rest}`;
}

/** The start of a text, cut between code points, with its lines kept. Redact before calling this. */
export const shortened = (text: string, length: number): string =>
  text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…`;

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

/** For an element or attribute of HTML or XML. */
export const escapeHtml = (text: string): string => text.replace(/[&<>"]/g, (char) => ENTITIES[char] ?? char);
