import type { FileEdit } from '@vibe-replay/model';

const LEFT_OUT = '[left out]';
const OPENS_BODY = /(?<!<)<<(?!<)-?\s*(?:'([^']+)'|"([^"]+)"|\\?([^\s;&|<>()'"]+))|@(['"])\s*$/g;
/** The line of a commit or a pull request, whose text is no file's. */
const OPENS_MESSAGE = /\b(?:git\b[^;&|>]*\b(?:commit|tag)|gh (?:pr|issue|release))\b[^;&|>]*$/;
/** The programs that take a file's text among their arguments. */
const TAKES_TEXT =
  /\b(?:echo|printf|g?sed|perl|awk|jq|yq|apply_?patch|(?:set|add)-content|out-file|new-item|write-output|write(?:all)\w+)\b|\s-(?:\w?c|e|-eval)\s|<<<|['"]\s*>/i;
const QUOTED = /(\s(?:-a?m|--message|--title)[ =])?(?:\$'(?:[^'\\]|\\[\s\S])*'?|'[^']*'?|"(?:[^"\\]|\\[\s\S])*"?|\\.)/g;
const UNQUOTED =
  /(\b(?:echo|printf|write-output|g?sed|perl|(?:set|add)-content)\s|\s-value\s|<<<|\b\w+=(?=\S))[^\n;&|>]+/gi;

/** A command as its own lines and, at each odd index, the body of a here-document or here-string with its last line. */
function partsOf(command: string): string[] {
  const parts = [''];
  const open: { end: string; isMessage: boolean; lines: string[] }[] = [];
  for (const line of command.split(/(?<=\n)/)) {
    const [body] = open;
    if (!body) {
      parts[parts.length - 1] += line;
      for (const { 1: single, 2: double, 3: bare, 4: quote, index } of line.matchAll(OPENS_BODY)) {
        const isMessage = OPENS_MESSAGE.test(line.slice(Math.max(0, index - 200), index));
        open.push({ end: single ?? double ?? bare ?? `${quote}@`, isMessage, lines: [] });
      }
    } else if (/^['"]@$/.test(body.end) ? line.startsWith(body.end) : line.replace(/^\t+|\r?\n$/g, '') === body.end) {
      parts.push(body.isMessage ? body.lines.join('') : `${LEFT_OUT}\n`, line);
      open.shift();
    } else body.lines.push(line);
  }
  return open.length ? [...parts, LEFT_OUT] : parts;
}

function withoutArguments(lines: string): string {
  return lines
    .replace(QUOTED, (quoted, message: string | undefined, index: number) => {
      const isName = /(?:(?<!<)<<-?|>|\bcd) *$/.test(lines.slice(Math.max(0, index - 6), index));
      const isHereString = lines[index - 1] === '@' || quoted[1] === '@';
      return message || isName || (isHereString && quoted.length < 3) ? quoted : `'${LEFT_OUT}'`;
    })
    .replace(UNQUOTED, `$1'${LEFT_OUT}' `);
}

/** A command that writes files, without the text that it writes. In doubt, more is left out. */
export function withoutWrittenText(
  command: string,
  { edits = [], output }: { edits?: FileEdit[]; output: string | null },
): { text: string; edits: FileEdit[]; output: string | null } {
  const parts = partsOf(command);
  const takesText = parts.some((part, index) => index % 2 === 0 && TAKES_TEXT.test(part));
  const text = parts.map((part, index) => (takesText && index % 2 === 0 ? withoutArguments(part) : part)).join('');
  // `tee` prints what it writes.
  const repeats = text !== command && /\btee\b/i.test(text);
  return { text, edits: edits.map((edit) => ({ ...edit, hunks: [] })), output: repeats ? output && LEFT_OUT : output };
}
