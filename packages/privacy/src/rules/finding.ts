export interface Finding {
  start: number;
  end: number;
  kind: 'secret' | 'email';
  rule: string;
}

/** Adds what it finds in a text to `found`. */
export type Find = (text: string, found: Finding[]) => void;

export const MASKS = { secret: '[masked:secret]', email: '[masked:email]', login: '[masked:user]' } as const;

export const secretAt = (start: number, length: number, rule: string): Finding => ({
  start,
  end: start + length,
  kind: 'secret',
  rule,
});

/** An escape, a percent code or a colour code ends in a letter or digit, yet is no part of the next word. */
const ENDS_IN_CODE = /(?:\\[nrt]|%[0-9A-Fa-f]{2}|\[[\d;]*[mK])$/;

export function startsWord(text: string, index: number): boolean {
  return !/[A-Za-z0-9]/.test(text[index - 1] ?? '') || ENDS_IN_CODE.test(text.slice(Math.max(0, index - 24), index));
}

/** Calls `visit` for each match of a global pattern. It may return the index to go on from. */
export function eachMatch(text: string, pattern: RegExp, visit: (match: RegExpExecArray) => unknown): void {
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    // `visit` may use the same pattern on another text.
    const end = pattern.lastIndex;
    const next = visit(match);
    pattern.lastIndex = typeof next === 'number' ? Math.max(next, end) : end;
  }
}

/** The match of a sticky pattern at one index. */
export function matchAt(text: string, index: number, pattern: RegExp): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

const PLACEHOLDER =
  /^(?:\$[A-Za-z_]+$|\$[A-Z_][A-Z\d_]*$|\$[({]|%\w+%$|%[sd]$|%\(|<.*>$|\{.*\}$|\[.*\]$|<[a-z]|\{\{|your[-_ ]|x+$|[*•.…_-]+$)|[$#]\{[\w.:-]+\}|\[masked:|\.\.\.$|x{8}|\*{4}/i;

/** A reference to a secret, or a blank to fill in, rather than a secret. */
export const isPlaceholder = (value: string): boolean => PLACEHOLDER.test(value);

/** Has what words and identifiers seldom do: digits among letters, or case that keeps changing. */
export function looksRandom(value: string): boolean {
  if (/\d/.test(value) && /[A-Za-z]/.test(value)) return true;
  return value.length >= 12 && (value.match(/[a-z][A-Z]|[A-Z]{2}/g)?.length ?? 0) > value.length / 4;
}

/** Letters of both cases, with fewer vowels than words have. */
export const isJumble = (value: string): boolean =>
  /^(?=.*[a-z])(?=.+[A-Z])[A-Za-z]{12,}$/.test(value) && value.replace(/[^aeiou]/gi, '').length < value.length * 0.27;

/** Random-looking, and not made of words as `Base64String` is. */
export function isGibberish(value: string): boolean {
  const words = (value.match(/[A-Z]?[a-z]{2,}|[A-Z]{3,}(?![a-z])/g) ?? []).filter(
    (run) => run.length > 2 && run.length < 15 && /[aeiouy]/i.test(run),
  );
  return looksRandom(value) && words.join('').length < value.replace(/[\W_]/g, '').length * 0.55;
}
