import { eachMatch, type Finding, secretAt } from './finding.ts';

const BEGIN = /-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----/g;
const MAX_KEY_LENGTH = 20_000;
const HEADER = /^(?:Proc|Version|Comment)/;
/** Skips a diff's `+` and line numbers. */
const BASE64_RUN = /(?!\+|\d+\b(?![+/=]))[A-Za-z0-9+/=]{2,}/g;

/** Masks a key line by line, so that a diff or a numbered listing keeps its shape. */
export function findPrivateKeys(text: string, found: Finding[]): void {
  if (!text.includes('PRIVATE KEY')) return;
  eachMatch(text, BEGIN, (begin) => {
    const start = begin.index + begin[0].length;
    const window = text.slice(start, start + MAX_KEY_LENGTH);
    const next = /-----(END|BEGIN)/.exec(window);
    const closed = next?.[1] === 'END';
    const body = window.slice(0, next?.index).replace(/\\[nr]/g, '  ');
    let lines = 0;
    for (const { 0: run, index } of body.matchAll(BASE64_RUN)) {
      if (body.startsWith('[masked', index - 1)) break;
      // Code that only mentions the marker is followed by words, and so is a key that was cut short.
      const isKey = lines > 0 ? closed || run.length >= 20 || run.endsWith('=') : run.length >= 12 || HEADER.test(run);
      if (!isKey) break;
      found.push(secretAt(start + index, run.length, 'Private key'));
      lines++;
    }
  });
}
