import { compareSteps } from '../session/events.ts';
import type { FileChange, Hunk } from '../session/types.ts';
import { isGenerated, projectPath } from '../text/file-kinds.ts';

const CODE =
  /\.(?:[cm]?[jt]sx?|vue|svelte|py|rb|erb|go|rs|java|kt|scala|groovy|clj|cs|fs|swift|mm?|c|cc|cpp|h|hpp|php|exs?|heex|erl|hs|ml|dart|lua|zig|sol|psm?1)$/;

export const isCode = (path: string): boolean => CODE.test(path);

/** The lines of these hunks that open with one of the signs, without it. */
export const linesWith = (signs: string, hunks: Hunk[]): string[] =>
  hunks
    .map(({ diff }) => diff)
    .join('\n')
    .split('\n')
    .filter((line) => signs.includes(line[0] ?? ' '))
    .map((line) => line.slice(1));

export const isComment = (line: string): boolean => /^\s*(?:$|\/\/|\/\*|\*[ /]|\*$|# |#$|-- )/.test(line);

const isGone = ({ status, removedAt, basis, hunks, unknownAfter }: FileChange): boolean =>
  status === 'deleted' || !!removedAt || (basis === 'net' && !hunks.length && !unknownAfter);

/** Stops at the first line of code, since a new file is one long hunk and each check asks about it. */
function changesCode({ diff }: Hunk): boolean {
  for (const [, line = ''] of diff.matchAll(/^[+-](.*)/gm)) if (!isComment(line)) return true;
  return false;
}

function changesOnlyComments({ hunks }: FileChange, step: string): boolean {
  const own = hunks.filter(({ steps }) => steps.includes(step));
  return own.length > 0 && !own.some(changesCode);
}

/** Whether some edits leave the file as they found it, as when a line is added to debug and then taken out. */
function cancelOut({ hunks, unknownAfter, trimmed }: FileChange, steps: string[]): boolean {
  if (steps.length < 2 || unknownAfter || trimmed) return false;
  const own = hunks.filter((hunk) => hunk.steps.some((step) => steps.includes(step)));
  const [added, removed] = [linesWith('+', own), linesWith('-', own)];
  return hunks.length > 0 && added.length === removed.length && added.sort().join('\n') === removed.sort().join('\n');
}

/** The project's code that changed after a step, each file with the first step that changed more than its comments. */
export function codeChangedAfter(
  since: string,
  changes: FileChange[],
  project: string | null,
): { path: string; name: string; step: string }[] {
  return changes.flatMap((change) => {
    const steps = change.steps.filter((each) => compareSteps(each, since) > 0);
    if (!steps.length) return [];
    const name = projectPath(change.path, project);
    if (!name || !isCode(name) || isGenerated(name) || isGone(change) || cancelOut(change, steps)) return [];
    const step = steps.find((each) => !changesOnlyComments(change, each));
    return step ? { path: change.path, name, step } : [];
  });
}
