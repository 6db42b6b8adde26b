import { type HistoryFilters, Library, type LibraryOptions } from '@vibe-replay/history';
import { type HistoryOptions, toFilters } from './commands/options.ts';
import { COMMAND, host } from './host.ts';
import { warnOfFailures } from './terminal/listing-text.ts';
import { progress, warn } from './terminal/terminal.ts';

/** The command's own script is also the worker's. */
export const LIBRARY_OPTIONS: LibraryOptions = { workerScript: COMMAND, onNotice: warn };

export async function openLibrary(options: HistoryOptions): Promise<{ library: Library; filters: HistoryFilters }> {
  const filters = { ...(await toFilters(options, host)), file: options.file, topic: options.topic };
  const library = await Library.open(host, { ...LIBRARY_OPTIONS, source: filters.source, progress });
  warnOfFailures(library.catalogue);
  return { library, filters };
}
