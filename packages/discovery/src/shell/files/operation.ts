import type { RecordedEdit } from '../../kit/patch.ts';
import type { Word } from '../parse/program.ts';

/** What a program would do to files, as its line names them. */
export type Operation =
  /** `text` is null where the line does not spell it out. */
  | { type: 'write' | 'append'; target: Word; text: string | null }
  /** Changes a file in a way that the line does not spell out. */
  | { type: 'alter'; target: Word }
  /** May change the files at or below its target, as a formatter does.  */
  | { type: 'rework'; target: Word; handles?: (path: string) => boolean }
  /** With `isForced`, it succeeds where there is nothing to remove. */
  | { type: 'remove'; target: Word; isForced: boolean; isRecursive: boolean }
  | { type: 'move' | 'copy'; target: Word; sources: Word[]; intoFolder?: boolean }
  | { type: 'folder'; target: Word }
  | { type: 'patch'; target: Word; recorded: RecordedEdit };
