const LEFT_OUT = '[left out]';
/** A here-document's word may be quoted again and again, inside `sh -c '…'`. PowerShell's here-string has no word. */
const OPENS_BODY = /(?<!<)<<-?\s*['"\\]*([^\s;&|<>()'"\\]+)|@(['"])\s*$/g;
/** The line of a commit or a pull request, whose text is no file's. */
const OPENS_MESSAGE = /\b(?:git\b[^;&|>]*\s(?:commit|tag)|gh (?:pr|issue|release))\s[^;&|>]*$/;
/** The programs that take a file's text among their arguments. */
const TAKES_TEXT =
  /\b(?:g?sed|perl|awk|jq|yq|new-item|(?:set|add)-content|out-file|tee-object)\b|\*\*\* Begin|\b(?:python[\d.]*|py|node|ruby)\s+-(?:[ce]|-eval)|<<<|\b\w+=|['"]\s*>/i;

/** A command without the bodies of its here-documents and here-strings, and its own lines alone. */
function withoutBodies(command: string): { text: string; lines: string } {
  let [text, lines] = ['', ''];
  const open: { word: string; isMessage: boolean }[] = [];
  for (const line of command.split(/(?<=\n)/)) {
    const [body] = open;
    const ends =
      body &&
      (body.word.endsWith('@') ? line.startsWith(body.word) : line.replace(/^\t+|['"]?\r?\n?$/g, '') === body.word);
    if (body && !ends) {
      if (body.isMessage) text += line;
      else if (!text.endsWith(`${LEFT_OUT}\n`)) text += `${LEFT_OUT}\n`;
      continue;
    }
    text += line;
    lines += line;
    if (ends) open.shift();
    for (const { 1: word, 2: quote, index } of line.matchAll(OPENS_BODY))
      open.push({
        word: word ?? `${quote}@`,
        isMessage: OPENS_MESSAGE.test(line.slice(Math.max(0, index - 200), index)),
      });
  }
  return { text, lines };
}

/**
 * A command without the text that it puts in files. Where that stands among its arguments, nothing tells it from the
 * rest, and all of the command is left out.
 */
export function withoutWrittenText(command: string, writes: boolean): string {
  const { text, lines } = withoutBodies(command);
  const printed = lines.search(/\b(?:echo|printf|write-output)\b/i);
  const printsInto = printed >= 0 && /(?<!2)>|\btee\b/.test(lines.slice(printed));
  return writes && (printsInto || TAKES_TEXT.test(lines)) ? LEFT_OUT : text;
}
