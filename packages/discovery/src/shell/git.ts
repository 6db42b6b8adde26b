import { type ActionDetail, isInside, type ShellAction } from '@vibe-replay/model';
import { operandsOf, valuesOf } from './arguments.ts';
import type { Program, Word } from './parse/program.ts';

/** The first value of an option: `-m x`, `-am x`, `-mx`, `--message x` or `--message=x`. */
function optionOf(args: Word[], short: string, long: string): Word | undefined {
  const pattern = new RegExp(`^(?:-[aqsnv]*${short}|--${long}(?:=|$))(.*)`, 's');
  for (const [index, word] of args.entries()) {
    const attached = pattern.exec(word.value)?.[1];
    if (attached !== undefined) return attached ? { ...word, value: attached } : args[index + 1];
  }
  return undefined;
}

/** A text's first line, unless some of that is known only at run time. */
function firstLine(word: Word | undefined): string {
  const line = word?.value.trimStart().split('\n', 1)[0]?.trim() ?? '';
  return word?.literal || !/[$`]|^\(/.test(line) ? line : '';
}

function subjectOf({ args, stdin }: Program): string {
  const isPiped = /^(?:-|\/dev\/stdin)$/.test(optionOf(args, 'F', 'file')?.value ?? '');
  return firstLine(isPiped ? { value: stdin ?? '', literal: true } : optionOf(args, 'm', 'message'));
}

/** What a run of `git` does. `folder` is the one to record for it. */
export function gitAction(program: Program, folder: string | null): ActionDetail {
  const [subcommand = '', ...values] = valuesOf(program);
  const has = (options: string): boolean => values.some((value) => options.split(' ').includes(value));
  if (has('--dry-run --help -h --abort')) return { kind: 'git' };
  if (subcommand === 'push') return { kind: has('-n') ? 'git' : 'push' };
  if (subcommand === 'commit') return { kind: 'commit', subject: subjectOf(program), folder, amends: has('--amend') };
  if (subcommand === 'reset') {
    const [target, path] = values.filter((value) => !/^-./.test(value));
    // Any other reset to a branch may only bring another checkout up to date.
    const undoes = target && !path && (has('--soft') || /^(?:HEAD|[0-9a-f]{7,40})[~^]/.test(target));
    return undoes ? { kind: 'uncommit', target, folder } : { kind: 'git' };
  }
  const combines = /^(?:merge|cherry-pick|revert)$/.test(subcommand) || (subcommand === 'rebase' && has('--continue'));
  if (!combines || has('--no-commit --squash --ff-only')) return { kind: 'git' };
  const [branch = ''] = subcommand === 'merge' ? operandsOf(values, /^-[mFsX]$/) : [];
  return {
    kind: 'merge',
    subject: subcommand === 'merge' ? subjectOf(program) || `Merge ${branch}`.trim() : '',
    folder,
  };
}

function shownBy([subcommand = '', ...values]: string[]): ShellAction['shows'] {
  const [operand] = operandsOf(values, /^-n$/);
  if (subcommand === 'remote') return 'remotes';
  if (/^(?:push|pull|fetch)$/.test(subcommand)) return (operand ?? 'origin') === 'origin' ? 'origin' : undefined;
  const isPlain = values.every((value) => /^(?:--oneline|--stat|-n|(?:-n?)?\d+|HEAD)$/.test(value));
  return subcommand === 'log' && isPlain ? 'log' : undefined;
}

/** What a run of `git`, or a clone, can tell of the repository that the project is. */
export function repositoryFacts(program: Program, project: string | null): Pick<ShellAction, 'elsewhere' | 'shows'> {
  const { name, folder, place } = program;
  const values = valuesOf(program);
  if (name !== 'git') return values[0] === 'repo' && values[1] === 'clone' ? { elsewhere: true } : {};
  const isHere = place === 'here' && (project ? !!folder && isInside(folder, project) : !folder);
  if (!isHere || values[0] === 'clone') return { elsewhere: true };
  const shows = shownBy(values);
  return shows ? { shows } : {};
}

/** What a run of `gh` or `glab` does, other than reporting from CI. */
export function codeHostAction(program: Program): ActionDetail {
  const values = valuesOf(program);
  const [noun = '', verb = ''] = operandsOf(values, /^(?:-R|--repo)$/);
  const opens =
    /^[pm]r$/.test(noun) && verb === 'create' && !values.some((value) => /^--(?:help|dry-run)$/.test(value));
  if (opens) return { kind: 'pullRequest', title: firstLine(optionOf(program.args, 't', 'title')) };
  return { kind: 'git' };
}
