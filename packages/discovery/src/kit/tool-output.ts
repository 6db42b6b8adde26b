import { linesOf } from '@vibe-replay/model';

/** File text that a tool returned behind line numbers, without them. Null if the output is anything else. */
export function withoutLineNumbers(output: string): { text: string; startLine: number } | null {
  // Not the `m` flag, under which a carriage return or U+2028 inside a line would start another.
  const first = /^ *(\d{1,9})[\t→|]/.exec(output);
  if (!first || /\n(?! *\d+(?:[\t→|]|$))/.test(output)) return null;
  const startLine = Number(first[1]);
  let lastLine = startLine;
  for (let end = output.indexOf('\n'); end >= 0; end = output.indexOf('\n', end + 1)) lastLine++;
  if (Number.parseInt(output.slice(output.lastIndexOf('\n') + 1), 10) !== lastLine) return null;
  return {
    text: output
      .slice(first[0].length)
      .split(/\n *\d+[\t→|]?/)
      .join('\n'),
    startLine,
  };
}

/** Hits in the output of a search tool that prints one per line, between lines of its own wording. */
export function countHits(output: string): number {
  const lines = linesOf(output).filter(
    (line) => line && !/^(?:--$|Found \d|No (?:files|matches) |[([].*[)\]]$)/.test(line),
  );
  const numbered = lines.filter((line) => /^(?:[^\s:]+:|[A-Za-z]:[^:]+:)?\d+:/.test(line));
  return numbered.length || lines.length;
}
