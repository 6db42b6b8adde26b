import { eachMatch, type Finding, matchAt, secretAt } from '../finding.ts';
import type { Rule } from './scan/cues.ts';

/** PEM, OpenPGP, SSH2, OpenVPN and PuTTY. */
const BEGIN =
  /----[- ]BEGIN (?:[A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?|OpenVPN Static key V1)[- ]----|Private-Lines: \d+/g;
const BOUNDARY = /----[- ](END|BEGIN)|Private-(MAC|Lines)/g;
const HEADER = /Proc-Type:|DEK-Info:|Version:|Comment:/;
/** Skips a diff's `+` and line numbers. */
const BASE64_RUN = /(?!\+|\d{1,9}\b(?![+/=]))[A-Za-z0-9+/=]{2,}/g;
const LONG_RUN = 20;

/** Masks a key line by line, so that a diff, a log or a numbered listing keeps its shape and its prefixes. */
function findPrivateKeys(text: string, found: Finding[]): void {
  eachMatch(text, BEGIN, (begin) => {
    const start = begin.index + begin[0].length;
    const next = matchAt(text, start, BOUNDARY);
    const isClosed = next?.[1] === 'END' || next?.[2] === 'MAC';
    const body = text.slice(start, next?.index).replace(/\\[nr]/g, ' \n');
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
        (inKey ? isClosed && isWholeLine : last[0].length >= 12 && /\d|[A-Z]{3}/.test(last[0]));
      const parts: RegExpExecArray[] = runs.filter((run) => run[0].length >= LONG_RUN || (run === last && isShortLine));
      // Code that only mentions the marker is followed by words, and so is a key that was cut short.
      if (!parts.length && (inKey || offset > 400 || /\(|\w \w+ \w/.test(line))) return;
      for (const run of parts) found.push(secretAt(start + offset + run.index, run[0].length, 'Private key'));
      inKey ||= parts.length > 0;
    }
  });
}

export const PRIVATE_KEYS: Rule = { cues: ['-BEGIN ', '- BEGIN ', 'Private-Lines'], find: findPrivateKeys };
