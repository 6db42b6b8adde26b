import { wentWrong } from '../../session/events.ts';
import type { FileEdit, Hunk, SessionEvent } from '../../session/types.ts';

export type Edit = FileEdit & { step: string };

/** The edits that were applied, in order. */
export const editsIn = (live: SessionEvent[]): Edit[] =>
  live.flatMap((event) => {
    if (!('edits' in event) || (event.kind === 'edit' && wentWrong(event))) return [];
    return (event.edits ?? []).map((edit) => ({ ...edit, step: event.step }));
  });

/** The lines of these hunks that open with one of the signs, without it. */
export const linesWith = (signs: string, hunks: Hunk[]): string[] =>
  hunks.flatMap(({ diff }) =>
    diff.split('\n').flatMap((line) => (signs.includes(line[0] ?? ' ') ? line.slice(1) : [])),
  );

export const isComment = (line: string): boolean => /^\s*(?:$|\/\/|\/\*|\*[ /]|\*$|# |#$|-- )/.test(line);

const CODE =
  /\.(?:[cm]?[jt]sx?|vue|svelte|py|rb|erb|go|rs|java|kt|scala|groovy|clj|cs|fs|swift|mm?|c|cc|cpp|h|hpp|php|exs?|heex|erl|hs|ml|dart|lua|zig|sol|psm?1)$/;
const TEST =
  /(?:^|\/)(?:(?:tests?|specs?|__tests__|e2e)\/|test_[^/]*$)|[._-](?:tests?|spec|Tests)\.\w+$|[a-z](?:Tests?|Spec)\.\w+$/;

export const isCode = (path: string): boolean => CODE.test(path);

/** The path is given from the project's folder. */
export const isTestFile = (path: string): boolean => isCode(path) && TEST.test(path);
