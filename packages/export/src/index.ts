import type { Session } from '@vibe-replay/model';
import { exportHtml } from './html.ts';
import { exportJson } from './json.ts';
import type { ExportOptions } from './options.ts';

export interface Format {
  /** The file's name where only a folder is given. */
  fileName: string;
  /** Whether it goes to standard output unless a file is named. */
  isText: boolean;
  write(sessions: Session[], options: ExportOptions): Iterable<string> | AsyncIterable<string>;
}

export const FORMATS = {
  html: { fileName: 'replay.html', isText: false, write: exportHtml },
  json: { fileName: 'session.json', isText: true, write: exportJson },
} satisfies Record<string, Format>;

export type FormatName = keyof typeof FORMATS;
