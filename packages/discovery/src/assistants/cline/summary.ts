import { basename, dirname, join } from 'node:path';
import { type Fields, fields, isoTime, list, parseJson, records, shortTitle, string } from '@vibe-replay/model';
import { headOf, isFile, readSideJson, sideText, stampOf } from '@vibe-replay/platform';
import type { Locator } from '../../kit/file-source.ts';
import type { Description } from '../../kit/source.ts';
import {
  METADATA_FILE,
  mainFileIn,
  mainFilesIn,
  type Product,
  productOf,
  recogniseTask,
  SUMMARY_FILE,
  taskFilesOf,
} from './locate.ts';

const rooIndexOf = (folder: string): string => join(folder, '..', '_index.json');
const clineIndexOf = (folder: string): string => join(folder, '..', '..', 'state', 'taskHistory.json');

/** The folder of tasks that a file is the index of, if it is one. */
function tasksIndexedBy(path: string): string | undefined {
  return [dirname(path), join(path, '..', '..', 'tasks')].find((tasks) =>
    [rooIndexOf, clineIndexOf].some((indexOf) => indexOf(join(tasks, 'id')) === path && basename(tasks) === 'tasks'),
  );
}

/** Every task of a listing asks for the same index. */
let lastIndex = { key: '', entries: new Map<unknown, Fields>() };

function entryIn(index: string, id: string): Fields {
  const key = `${index} ${stampOf(index)}`;
  if (lastIndex.key !== key) {
    const value = parseJson(sideText(index));
    lastIndex = { key, entries: new Map(records(fields(value).entries ?? value).map((entry) => [entry.id, entry])) };
  }
  return lastIndex.entries.get(id) ?? {};
}

const summaryFileOf = (folder: string): string | undefined =>
  [join(folder, SUMMARY_FILE), rooIndexOf(folder), clineIndexOf(folder)].find(isFile);

function readSummary(file: string | undefined, folder: string): Fields {
  if (!file) return {};
  return basename(file) === SUMMARY_FILE ? readSideJson(file) : entryIn(file, basename(folder));
}

/** Cline's index changes with every task and holds all their first prompts, so it is used only by a task that lacks something. */
function neededSummaryFile(main: string): string | undefined {
  const { folder, ui, api } = taskFilesOf(main);
  const file = folder ? summaryFileOf(folder) : undefined;
  if (!folder || file !== clineIndexOf(folder)) return file;
  return ui && /# Current Working Directory \(/.test(headOf(api ?? ui)) ? undefined : file;
}

/** A task's summary record: its project, totals and relatives. Empty where there is none. */
export const summaryOf = (main: string): Fields => readSummary(neededSummaryFile(main), dirname(main));

export const projectOfSummary = (summary: Fields): string | null =>
  string(summary.cwdOnTaskInitialization ?? summary.workspace) || null;

/** Describes a task without opening its conversation, where its summary says enough. */
export function describeBySummary(main: string): Description | null {
  const folder = dirname(main);
  const summary = readSummary(summaryFileOf(folder), folder);
  const title = shortTitle(string(summary.task) ?? '');
  const project = projectOfSummary(summary);
  const updatedAt = isoTime(summary.ts);
  return title && project && updatedAt && summary.id === basename(folder)
    ? { id: summary.id, title, project, updatedAt }
    : null;
}

/** The main file of another task in the same store. An id is a folder's name, and never a path. */
function relative(main: string, id: unknown): string[] {
  const file = typeof id === 'string' && /^[\w-]+$/.test(id) && mainFileIn(join(main, '..', '..', id));
  return file ? [file] : [];
}

/** Roo Code and Kilo Code keep a subtask as a task of its own. Those of subtasks are included. */
export function subtasksOf(main: string): string[] {
  const family = new Set([main]);
  for (const task of family)
    for (const child of list(summaryOf(task).childIds).flatMap((id) => relative(task, id))) family.add(child);
  return [...family].slice(1);
}

/** Leaves out the tasks that are shown inside another. Tasks that claim each other all stay. */
function withoutSubtasks(mains: string[]): string[] {
  const families = new Map(mains.map((main) => [main, subtasksOf(main)]));
  const nested = new Set(
    [...families].flatMap(([main, subtasks]) => subtasks.filter((subtask) => !families.get(subtask)?.includes(main))),
  );
  return mains.filter((main) => !nested.has(main));
}

function filesOfTask(main: string): string[] {
  const files = [main, ...subtasksOf(main)].flatMap((task) => {
    const { folder, ui, api } = taskFilesOf(task);
    return [ui, api, folder && join(folder, METADATA_FILE), neededSummaryFile(task)].flatMap((file) => file || []);
  });
  return [...new Set(files)];
}

export const taskLocator = (product: Product): Locator => ({
  mainFilesIn: (root, onUnreadable) => withoutSubtasks(mainFilesIn(root, onUnreadable)),
  recognise(path) {
    const main = recogniseTask(path);
    return main && productOf(main) === product ? main : null;
  },
  indexedBy(path) {
    const tasks = tasksIndexedBy(path);
    return tasks ? withoutSubtasks(mainFilesIn(tasks)) : [];
  },
  filesOf: filesOfTask,
});
