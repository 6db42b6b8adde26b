import { isCode } from '../../changes/code.ts';
import { wentWrong } from '../../session/events.ts';
import type { FileEdit, SessionEvent } from '../../session/types.ts';

export type Edit = FileEdit & { step: string };

/** The edits that were applied, in order. */
export const editsIn = (live: SessionEvent[]): Edit[] =>
  live.flatMap((event) => {
    if (!('edits' in event) || (event.kind === 'edit' && wentWrong(event))) return [];
    return (event.edits ?? []).map((edit) => ({ ...edit, step: event.step }));
  });

const TEST =
  /(?:^|\/)(?:(?:tests?|specs?|__tests__|e2e)\/|test_[^/]*$)|[._-](?:tests?|spec|Tests)\.\w+$|[a-z](?:Tests?|Spec)\.\w+$/;

/** The path is given from the project's folder. */
export const isTestFile = (path: string): boolean =>
  isCode(path) && (path.endsWith('.go') ? path.endsWith('_test.go') : TEST.test(path));
