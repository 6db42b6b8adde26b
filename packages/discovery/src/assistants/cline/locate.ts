import { basename, dirname, join } from 'node:path';
import { entriesOf, headOf, isFile, type OnUnreadable } from '@vibe-replay/platform';

export type Product = 'cline' | 'roo' | 'kilo';

const UI_FILES = ['ui_messages.json', 'claude_messages.json'];
const API_FILE = 'api_conversation_history.json';
export const METADATA_FILE = 'task_metadata.json';
export const SUMMARY_FILE = 'history_item.json';

function kindOfFile(path: string): 'ui' | 'api' | null {
  const head = headOf(path);
  if (!/^\s*\[\s*\{/.test(head)) return null;
  if (/"(?:say|ask)"\s*:\s*"\w+"/.test(head) && /"ts"\s*:/.test(head)) return 'ui';
  const isWrapped = /"(?:text|content)"\s*:\s*"<(?:task|user_message|environment_details)>/.test(head);
  return isWrapped && /"role"\s*:\s*"user"/.test(head) ? 'api' : null;
}

export interface TaskFiles {
  /** Null for a renamed copy, which has nothing to do with the files beside it. */
  folder: string | null;
  ui?: string;
  api?: string;
}

export function taskFilesOf(main: string): TaskFiles {
  if (![...UI_FILES, API_FILE].includes(basename(main))) return { folder: null, [kindOfFile(main) ?? 'ui']: main };
  const folder = dirname(main);
  const find = (names: string[]): string | undefined => names.map((name) => join(folder, name)).find(isFile);
  return { folder, ui: find(UI_FILES), api: find([API_FILE]) };
}

export function mainFileIn(folder: string): string | undefined {
  const { ui, api } = taskFilesOf(join(folder, API_FILE));
  return ui ?? api;
}

export const mainFilesIn = (tasks: string, onUnreadable?: OnUnreadable): string[] =>
  entriesOf(tasks, onUnreadable).flatMap((folder) => mainFileIn(folder) ?? []);

/** The main file of the task that a file is part of. One damaged file is known by the other. */
export function recogniseTask(path: string): string | null {
  const names = [...UI_FILES, API_FILE, METADATA_FILE, SUMMARY_FILE, 'context_history.json'];
  if (!names.includes(basename(path))) return kindOfFile(path) && path;
  const { ui, api } = taskFilesOf(join(dirname(path), API_FILE));
  return [ui, api].some((file) => file && kindOfFile(file)) ? (ui ?? api ?? null) : null;
}

const PLACES: [Product, RegExp][] = [
  ['kilo', /(?:kilocode\.kilo-code|\.kilocode.cli.global).tasks$/i],
  ['roo', /(?:rooveterinaryinc\.roo-[\w-]+|\.vscode-mock.global-storage).tasks$/i],
  ['cline', /(?:saoudrizwan\.[\w-]+|\.cline.data).tasks$/i],
];

const MARKS_BYTES = 256 * 1024;

/** Fields and wording that only one product writes. Kilo Code is a fork of Roo Code, and so has its marks too. */
const MARKS: [Product, RegExp][] = [
  ['cline', /"(?:conversationHistoryIndex|modelInfo|model_usage|cline_read_date)"\s*:|"say"\s*:\s*"task"/],
  ['kilo', /[{,]\\"(?:inferenceProvider|usageMissing)\\":|"Kilo Code (?:tried|is having)|"kiloCode"\s*:/],
  ['roo', /apiProtocol\\?"\s*:|# Current Workspace Directory \(|\\n<slug>|"(?:checkpoint_saved|roo_read_date)"/],
];

/** Which product wrote a task: by its place, else by its content. */
export function productOf(main: string): Product {
  const { folder, ui, api } = taskFilesOf(main);
  const placed = PLACES.find(([, place]) => place.test(dirname(dirname(main))));
  if (placed) return placed[0];
  const heads = [ui, api, folder && join(folder, METADATA_FILE)].map((file) => headOf(file ?? '', MARKS_BYTES));
  const marked = MARKS.find(([, mark]) => heads.some((head) => mark.test(head)));
  return marked?.[0] ?? (folder && /^[\da-f]{8}-[\da-f-]{27}$/.test(basename(folder)) ? 'roo' : 'cline');
}

/** The project, from the heading of a task's first file list. A path may hold parentheses. */
export function projectIn(text: string): string | null {
  return /(?:^|\n)# Current Work(?:ing|space) Directory \((.{1,4096}?)\) Files/.exec(text)?.[1] ?? null;
}
