import { eachMatch, type Finding, secretAt } from './finding.ts';

const BEGIN = /-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----/g;
const MAX_KEY_LENGTH = 20_000;
const HEADER = /Proc-Type:|DEK-Info:|Version:|Comment:/;
/** Skips a diff's `+` and line numbers. */
const BASE64_RUN = /(?!\+|\d{1,9}\b(?![+/=]))[A-Za-z0-9+/=]{2,}/g;
const LONG_RUN = 20;

/** Masks a key line by line, so that a diff, a log or a numbered listing keeps its shape and its prefixes. */
export function findPrivateKeys(text: string, found: Finding[]): void {
  if (!text.includes('PRIVATE KEY')) return;
  eachMatch(text, BEGIN, (begin) => {
    const start = begin.index + begin[0].length;
    const window = text.slice(start, start + MAX_KEY_LENGTH);
    const next = /-----(END|BEGIN)/.exec(window);
    const body = window.slice(0, next?.index).replace(/\\[nr]/g, ' \n');
    let inKey = false;
    for (const { 0: line, index: offset } of body.matchAll(/.+/g)) {
      if (line.includes('[masked:')) return;
      const runs = [...line.matchAll(BASE64_RUN)];
      const last = runs.at(-1);
      if (!last || HEADER.test(line)) continue;
      // Before the end marker on its own line there is only that line's prefix.
      const isWholeLine = offset + line.length < body.length;
      const isShortLine: boolean =
        last[0].endsWith('=') ||
        (inKey ? next?.[1] === 'END' && isWholeLine : last[0].length >= 12 && /\d|[A-Z]{3}/.test(last[0]));
      const parts: RegExpExecArray[] = runs.filter((run) => run[0].length >= LONG_RUN || (run === last && isShortLine));
      // Code that only mentions the marker is followed by words, and so is a key that was cut short.
      if (!parts.length && (inKey || offset > 400 || /\(|\w \w+ \w/.test(line))) return;
      for (const run of parts) found.push(secretAt(start + offset + run.index, run[0].length, 'Private key'));
      inKey ||= parts.length > 0;
    }
  });
}
