import { type Fields, isFields } from '@vibe-replay/model';
import { entriesOf, findEarlyRecord, type OnUnreadable } from '@vibe-replay/platform';
import { asText } from '../../kit/values.ts';

const KNOWN_STEPS = new Set(['user_input', 'planner_response', 'run_command', 'code_action', 'view_file']);

export const mainFilesIn = (folder: string, onUnreadable: OnUnreadable): string[] =>
  entriesOf(folder, onUnreadable).filter((path) => path.endsWith('.jsonl'));

/** A step keeps its fields under the name of its type. */
export const isStep = (record: Fields): boolean => typeof record.type === 'string' && isFields(record[record.type]);

export const recognise = (path: string): string | null =>
  findEarlyRecord(path, (record) => isStep(record) && KNOWN_STEPS.has(asText(record.type))) && path;

export const filesOf = (main: string): string[] => [main];
