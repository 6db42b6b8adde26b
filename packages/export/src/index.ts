import { extname } from 'node:path';
import type { Disclosed } from '@vibe-replay/privacy';
import { type ExportOptions, exportHtml } from './html/index.ts';
import { exportJson } from './json/index.ts';

export { builtPage, scriptHashOf, writerTools } from './html/index.ts';

export interface Format {
  /** The file's name where only a folder is given. */
  fileName: string;
  /** The ending of a path that asks for this format. */
  extension?: string;
  /** Whether it goes to standard output unless a file is named. */
  isText: boolean;
  write(sessions: Disclosed[], options: ExportOptions): Iterable<string> | AsyncIterable<string>;
}

/** Loads a format when it is written, so that the others do not wait for it. */
const lazily = (load: () => Promise<(sessions: Disclosed[]) => Iterable<string>>): Format['write'] =>
  async function* (sessions) {
    yield* (await load())(sessions);
  };

export const FORMATS = {
  html: { fileName: 'replay.html', extension: '.html', isText: false, write: exportHtml },
  json: { fileName: 'session.json', extension: '.json', isText: true, write: exportJson },
  markdown: {
    fileName: 'session.md',
    extension: '.md',
    isText: true,
    write: lazily(async () => (await import('./markdown/index.ts')).exportMarkdown),
  },
  summary: {
    fileName: 'summary.md',
    isText: true,
    write: lazily(async () => (await import('./markdown/summary.ts')).exportSummary),
  },
  brief: {
    fileName: 'brief.md',
    isText: true,
    write: lazily(async () => {
      const { briefOf } = await import('@vibe-replay/model/brief');
      return (sessions) => [sessions.map(briefOf).join('\n')];
    }),
  },
  svg: {
    fileName: 'preview.svg',
    extension: '.svg',
    isText: true,
    write: lazily(async () => (await import('./svg/index.ts')).exportSvg),
  },
} satisfies Record<string, Format>;

export type FormatName = keyof typeof FORMATS;

export function formatOfPath(path: string): FormatName | undefined {
  const formats: Record<FormatName, Format> = FORMATS;
  return (Object.keys(formats) as FormatName[]).find((name) => formats[name].extension === extname(path).toLowerCase());
}
