import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { gzip, gzipSync } from 'node:zlib';
import type { Session } from '@vibe-replay/model';
import { digest } from '@vibe-replay/platform';
import { Cipher, type Viewer, type WriterTools, writeReplay } from '@vibe-replay/replay-file';

export interface ExportOptions {
  /** The folder that holds the built viewer and its grammars. */
  assets: string;
  /** Encrypts a replay. */
  passphrase?: string;
  onEvents?(count: number): void;
}

/** The default of 6 takes half as long again, for a file 4% smaller. */
const GZIP_LEVEL = 4;
/** A shorter text is compressed sooner than it is handed over. */
const WORTH_A_THREAD = 32_000;

/** The script and styles that the build inlined into its page. */
export function builtPage(path: string): Viewer {
  const page = readFileSync(path, 'utf8');
  const scriptEnd = page.lastIndexOf('</script>');
  const inside = (tag: string, from: number, end: number): string =>
    page.slice(page.indexOf('>', page.indexOf(`<${tag}`, from)) + 1, end);
  return { script: inside('script', 0, scriptEnd), styles: inside('style', scriptEnd, page.lastIndexOf('</style>')) };
}

/** Each page of a new buffer must first be cleared by the system, so these are used again. */
const spareBuffers: Buffer[] = [];
const SPARE_BYTES = 1_000_000;

async function gzipped(pieces: string[]): Promise<string> {
  const length = pieces.reduce((sum, piece) => sum + piece.length, 0);
  if (length < WORTH_A_THREAD) return gzipSync(pieces.join(''), { level: GZIP_LEVEL }).toString('base64');
  // Measuring the bytes first would take as long as writing them.
  const fitsSpare = 3 * length <= SPARE_BYTES;
  const buffer = (fitsSpare && spareBuffers.pop()) || Buffer.allocUnsafe(Math.max(3 * length, SPARE_BYTES));
  const end = pieces.reduce((offset, piece) => offset + buffer.write(piece, offset), 0);
  // With room for a whole chunk's output, the worker thread never waits for the busy main one.
  const bytes = await promisify(gzip)(buffer.subarray(0, end), { chunkSize: 128 * 1024, level: GZIP_LEVEL });
  if (fitsSpare) spareBuffers.push(buffer);
  return bytes.toString('base64');
}

/** For a content policy. */
export const scriptHashOf = (script: string): string => digest('sha256', script, 'base64');

export function writerTools(assets: string, page: 'viewer' | 'review' = 'viewer'): WriterTools {
  const viewer = builtPage(join(assets, `${page}.html`));
  return {
    viewer,
    gzip: gzipped,
    scriptHash: scriptHashOf(viewer.script),
    grammar: async (language) => readFileSync(join(assets, 'grammars', `${language}.json.gz`), 'base64'),
  };
}

/** With an `addition`, it is the page of a review. */
export async function* exportHtml(
  sessions: Session[],
  { assets, passphrase, onEvents }: ExportOptions,
  addition?: Parameters<typeof writeReplay>[2],
): AsyncIterable<string> {
  const cipher = passphrase === undefined ? undefined : await Cipher.from(passphrase);
  yield* writeReplay(sessions, { ...writerTools(assets, addition ? 'review' : 'viewer'), cipher, onEvents }, addition);
}
