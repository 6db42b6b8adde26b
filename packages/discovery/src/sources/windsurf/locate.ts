import { type Fields, isFields } from '@vibe-replay/model';
import { entriesOf, type OnUnreadable } from '../../files.ts';
import { type Host, pathsOf } from '../../host.ts';
import { findEarlyRecord } from '../../jsonl.ts';

export const IDENTITY = { source: 'windsurf', assistant: 'Windsurf' };

const KNOWN_STEPS = new Set(['user_input', 'planner_response', 'run_command', 'code_action', 'view_file']);

export const transcriptsFolder = (host: Host): string => pathsOf(host).join(host.home, '.windsurf', 'transcripts');

export const encryptedFolder = (host: Host): string => pathsOf(host).join(host.home, '.codeium', 'windsurf', 'cascade');

export const transcriptsIn = (folder: string, onUnreadable: OnUnreadable): string[] =>
  entriesOf(folder, onUnreadable).filter((path) => path.endsWith('.jsonl'));

/** Its bytes look random, so only the name can tell. */
export const isEncrypted = (path: string): boolean => /\.pb$/i.test(path);

/** A step keeps its fields under the name of its type. */
export const isStep = (record: Fields): boolean => typeof record.type === 'string' && isFields(record[record.type]);

export const isTranscript = (path: string): boolean =>
  findEarlyRecord(path, (record) => isStep(record) && KNOWN_STEPS.has(String(record.type))) !== null;
