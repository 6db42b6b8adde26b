import { linesOf, plainText, relativePath } from '@vibe-replay/model';
import type { Line } from '../text/line.ts';

const HIT = /^((?:[A-Za-z]:)?[^:\s][^:]*?):(\d+):(.*)$/;
const NUMBERED = /^(\d+)[:-](.*)$/;

/** A search tool's output, with hits of the form `path:line:text` gathered under their files. */
export function hitLines(output: string, project: string | null): Line[] {
  const raw = linesOf(plainText(output));
  const files = [...new Set(raw.flatMap((line) => (NUMBERED.test(line) ? [] : (HIT.exec(line)?.[1] ?? []))))];
  let fileIndex = -1;
  return raw.flatMap((line): Line[] => {
    // Lines of context have dashes for colons, and can come before their file's first hit.
    const owner = [fileIndex, fileIndex + 1].find((index) => {
      const file = files[index];
      return file && line.startsWith(file) && /^[:-]\d+[:-]/.test(line.slice(file.length));
    });
    const file = owner === undefined ? undefined : files[owner];
    const [, number, text] = NUMBERED.exec(file ? line.slice(file.length + 1) : line) ?? [];
    if (text === undefined || (!file && files.length)) return [{ text: relativePath(line, project) }];
    const hit: Line = { text, numbers: [Number(number)] };
    if (!file || owner === fileIndex) return [hit];
    fileIndex++;
    return [{ text: relativePath(file, project), kind: 'heading' }, hit];
  });
}
