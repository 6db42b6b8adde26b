import { linesOf } from '@vibe-replay/model';

/** File text that a tool returned behind line numbers, without them. Null if the output is anything else. */
export function withoutLineNumbers(output: string): { text: string; startLine: number } | null {
  const first = /^ *(\d{1,9})[\t→|]/.exec(output);
  if (!first) return null;
  const startLine = Number(first[1]);
  let expected = startLine;
  let consecutive = true;
  // Not the `m` flag, under which a carriage return or U+2028 inside a line would start another.
  const text = output.replace(/(^|\n)(?: *(\d+)(?:[\t→|]|$))?/g, (_, newline: string, number?: string) => {
    consecutive &&= Number(number) === expected++;
    return newline;
  });
  return consecutive ? { text, startLine } : null;
}

/** Hits in the output of a search tool that prints one per line, between lines of its own wording. */
export function countHits(output: string): number {
  const lines = linesOf(output).filter(
    (line) => line && !/^(?:--$|Found \d|No (?:files|matches) |[([].*[)\]]$)/.test(line),
  );
  const numbered = lines.filter((line) => /^(?:[^\s:]+:|[A-Za-z]:[^:]+:)?\d+:/.test(line));
  return numbered.length || lines.length;
}
