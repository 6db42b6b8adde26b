import { isTemporary, projectPath } from '@vibe-replay/model';
import { operandsOf, valuesOf } from '../arguments.ts';
import type { Program } from '../parse/program.ts';
import { keptPathOf } from './removals.ts';
import type { Risk } from './risk.ts';

const VALUED = /^(?:-[a-z]*[mF]|-[Ccoes]|--(?:message|file|push-option|source|exclude|repo))$/;
const WHOLE_TREE = /^(?:\.\/?|:\/|\*)$/;
const MAIN_BRANCH = /^(?:main|master|trunk|develop)$/;

/** Whether the line turns hooks off from outside git's arguments, as each hook manager allows. */
function turnsHooksOff({ env }: Program): boolean {
  const { HUSKY, LEFTHOOK, HUSKY_SKIP_HOOKS, OVERCOMMIT_DISABLE, SKIP, LEFTHOOK_EXCLUDE, SKIP_SIMPLE_GIT_HOOKS } = env;
  return (
    [HUSKY, LEFTHOOK].some((value) => value === '0' || value === 'false') ||
    [HUSKY_SKIP_HOOKS, OVERCOMMIT_DISABLE, SKIP, LEFTHOOK_EXCLUDE, SKIP_SIMPLE_GIT_HOOKS].some(
      (value) => value && value !== '0',
    ) ||
    isNowhere(env['core.hooksPath'] ?? env['core.hookspath'])
  );
}

const isNowhere = (path: string | undefined): boolean => path !== undefined && /^(?:\/dev\/null|nul|)$/i.test(path);

type Has = (option: RegExp) => boolean;

function pushRisks(has: Has, [, ...refs]: string[]): Risk[] {
  const branchOf = (ref: string): string => ref.replace(/^.*:|^\+/, '').replace('refs/heads/', '');
  const deletesAll = has(/^(?:-d|--delete)$/);
  const deleted = refs.filter((ref) => deletesAll || ref.startsWith(':')).map(branchOf);
  // Deleting a merged branch is routine.
  if (deleted.length)
    return deleted.flatMap((name) => (MAIN_BRANCH.test(name) ? { kind: 'deletesRemoteBranch', name } : []));
  const forcesAll = has(/^(?:-[uqv]*f[uqv]*|--force|--force-with-lease(?:=.*)?|--mirror)$/);
  const forced = refs.filter((ref) => forcesAll || ref.startsWith('+')).map(branchOf);
  if (forcesAll && !forced.length) return [{ kind: 'forcesPush', name: '' }];
  return [...new Set(forced)].map((branch) => ({ kind: 'forcesPush', name: /^HEAD$|[$`]/.test(branch) ? '' : branch }));
}

/** `git restore`, and `git checkout` of paths. Taking a file from another commit is an edit, and no loss. */
function restoreRisks(program: Program, has: Has, operands: string[], project: string | null): Risk[] {
  const [subcommand, ...values] = valuesOf(program);
  const isRestore = subcommand === 'restore';
  const dashes = values.indexOf('--');
  const paths = dashes >= 0 ? values.slice(dashes + 1) : operands.filter((each) => isRestore || WHOLE_TREE.test(each));
  const named = new Set(paths);
  const takesAnother =
    has(/^(?:-s|--source(?!=HEAD$)|--ours|--theirs|-p$|--patch)/) ||
    (!isRestore && operands.some((each) => each !== 'HEAD' && !named.has(each)));
  if (takesAnother || (has(/^(?:-S|--staged)$/) && !has(/^(?:-W|--worktree)$/))) return [];
  if (paths.some((path) => WHOLE_TREE.test(path))) return [{ kind: 'discardsChanges', name: `git ${subcommand}` }];
  return program.args.flatMap((word) => {
    const name = named.has(word.value) && keptPathOf(word, program, project);
    return name ? { kind: 'revertsFile', name } : [];
  });
}

function discardRisks(program: Program, has: Has, operands: string[], project: string | null): Risk[] {
  const [subcommand = ''] = valuesOf(program);
  const discards = (option: string): Risk[] => [{ kind: 'discardsChanges', name: `git ${subcommand} ${option}` }];
  if (subcommand === 'reset' && has(/^--hard$/)) {
    const { folder } = program;
    const isElsewhere = folder !== null && projectPath(folder, project) === null;
    return [isElsewhere ? { kind: 'resetsElsewhere', name: folder } : { kind: 'resetsHard', name: '' }];
  }
  if (subcommand === 'stash' && operands[0] === 'clear') return discards('clear');
  if (/^(?:checkout|switch)$/.test(subcommand) && has(/^(?:-f|--force|--discard-changes)$/)) return discards('--force');
  if (/^(?:checkout|restore)$/.test(subcommand)) return restoreRisks(program, has, operands, project);
  // With -X, only ignored files go.
  if (subcommand !== 'clean' || !has(/^(?:-[a-z]*f|--force)/) || has(/^-[a-z]*[nX]/)) return [];
  const isKept = (value: string): boolean => keptPathOf({ value, literal: true }, program, project) !== null;
  return !operands.length || operands.some(isKept) ? [{ kind: 'deletesUntracked', name: '' }] : [];
}

export function gitRisks(program: Program, project: string | null): Risk[] {
  const [subcommand = '', ...values] = valuesOf(program);
  if (program.folder && isTemporary(program.folder, project) && subcommand !== 'push') return [];
  // A commit's message may be any text.
  const has: Has = (option) =>
    values.some((value, index) => option.test(value) && !VALUED.test(values[index - 1] ?? ''));
  const operands = operandsOf(values, VALUED);
  const skips = has(/^--no-verify$/) || turnsHooksOff(program);
  if (subcommand === 'commit' || subcommand === 'merge')
    return skips || (subcommand === 'commit' && has(/^-[aqsv]*n[aqsv]*m?$/))
      ? [{ kind: 'skipsCommitHooks', name: '' }]
      : [];
  if (subcommand === 'push') {
    const skipping: Risk[] = skips ? [{ kind: 'skipsPushHooks', name: '' }] : [];
    return has(/^-[a-z]*n[a-z]*$/) ? [] : [...skipping, ...pushRisks(has, operands)];
  }
  if (subcommand === 'config')
    return /^core\.hookspath$/i.test(operands.at(-2) ?? '') && isNowhere(operands.at(-1))
      ? [{ kind: 'turnsHooksOff', name: '' }]
      : [];
  return discardRisks(program, has, operands, project);
}
