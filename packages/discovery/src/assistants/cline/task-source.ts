import { fields, type Session, string } from '@vibe-replay/model';
import { type Host, headOf, pathsOf } from '@vibe-replay/platform';
import { editorUserFolders, isUsualEditorFolder } from '../../kit/editors.ts';
import { descriptionOf, fileSource } from '../../kit/file-source.ts';
import type { Source } from '../../kit/source.ts';
import type { Product } from './locate.ts';

const MAX_SETTINGS_BYTES = 2_000_000;

/** Cline or one of its forks, which all keep a folder for each task. */
export interface TaskProduct extends Omit<Source, 'find' | 'open'> {
  name: Product;
  /** The extension's id, which names its folder in each editor. */
  extension: string;
  /** The editor setting that moves that folder. */
  storageSetting?: string;
  /** Where the product keeps `tasks/` when it runs outside an editor. */
  dataFolder(host: Host): string;
}

async function customStorage(settingsFile: string, setting: string | undefined): Promise<string[]> {
  const text = setting ? headOf(settingsFile, MAX_SETTINGS_BYTES) : '';
  if (!setting || !text.includes(setting)) return [];
  // The package's main file finds its other files at run time, which a bundle cannot follow.
  const { parse } = await import('jsonc-parser/lib/esm/main.js');
  const folder = string(fields(parse(text))[setting]);
  return folder ? [folder] : [];
}

async function taskRoots({ extension, storageSetting, dataFolder }: TaskProduct, host: Host): Promise<string[]> {
  const { join } = pathsOf(host);
  const stores: string[] = [];
  for (const user of editorUserFolders(host))
    stores.push(
      join(user, 'globalStorage', extension),
      ...(await customStorage(join(user, 'settings.json'), storageSetting)),
    );
  return [...stores, dataFolder(host)].map((store) => join(store, 'tasks'));
}

export function taskSource(product: TaskProduct): Source {
  const read = async (main: string): Promise<Session> =>
    (await import('./read.ts')).readSession(main, product.name, product.assistant);
  return fileSource({
    ...product,
    roots: (host) => taskRoots(product, host),
    isUsual: isUsualEditorFolder,
    locator: async () => (await import('./summary.ts')).taskLocator(product.name),
    async describe(main) {
      const summarised = (await import('./summary.ts')).describeBySummary(main);
      if (summarised) return summarised;
      const session = await read(main);
      return session.events.length ? descriptionOf(session) : null;
    },
    read,
  });
}
