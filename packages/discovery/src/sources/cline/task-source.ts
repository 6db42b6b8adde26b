import { resolve } from 'node:path';
import { fields, type Session, string } from '@vibe-replay/model';
import { parse } from 'jsonc-parser';
import { editorUserFolders, isUsualEditorFolder } from '../../editors.ts';
import { descriptionOf, fileSource } from '../../file-source.ts';
import { headOf } from '../../files.ts';
import { type Host, pathsOf } from '../../host.ts';
import type { Source } from '../../source.ts';
import { mainFilesIn, type Product, productOf, recogniseTask } from './locate.ts';
import { describeBySummary, filesOfTask, tasksIndexedBy, withoutSubtasks } from './summary.ts';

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

function customStorage(settingsFile: string, setting: string | undefined): string[] {
  const text = setting ? headOf(settingsFile, MAX_SETTINGS_BYTES) : '';
  const folder = setting && text.includes(setting) && string(fields(parse(text))[setting]);
  return folder ? [folder] : [];
}

function taskRoots({ extension, storageSetting, dataFolder }: TaskProduct, host: Host): string[] {
  const { join } = pathsOf(host);
  const stores = editorUserFolders(host).flatMap((user) => [
    join(user, 'globalStorage', extension),
    ...customStorage(join(user, 'settings.json'), storageSetting),
  ]);
  return [...stores, dataFolder(host)].map((store) => join(store, 'tasks'));
}

export function taskSource(product: TaskProduct): Source {
  const read = async (main: string): Promise<Session> =>
    (await import('./read.ts')).readSession(main, product.name, product.assistant);
  const source = fileSource({
    ...product,
    roots: (host) => taskRoots(product, host),
    isUsual: isUsualEditorFolder,
    mainFilesIn: (root, onUnreadable) => withoutSubtasks(mainFilesIn(root, onUnreadable)),
    recognise(path) {
      const main = recogniseTask(path);
      return main && productOf(main) === product.name ? main : null;
    },
    filesOf: filesOfTask,
    async describe(main) {
      const summarised = describeBySummary(main);
      if (summarised) return summarised;
      const session = await read(main);
      return session.events.length ? descriptionOf(session) : null;
    },
    read,
  });
  return {
    ...source,
    /** An index stands for all the tasks beside it. */
    async open(path, context) {
      const tasks = tasksIndexedBy(resolve(path));
      if (!tasks) return source.open(path, context);
      const listings = [];
      for (const main of withoutSubtasks(mainFilesIn(tasks)))
        listings.push(...((await source.open(main, context)) ?? []));
      return listings.length ? listings : null;
    },
  };
}
