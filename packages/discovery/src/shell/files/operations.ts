import { anyOf, operandWords, valuesOf } from '../arguments.ts';
import { printedBy } from '../parse/bash-words.ts';
import { literal, type Program, type Word } from '../parse/program.ts';
import { formatterOperations } from './formatters.ts';
import type { Operation } from './operation.ts';
import { patchOperations } from './patches.ts';
import { cmdletOperations } from './powershell.ts';
import { scriptOperations } from './scripts.ts';

const has = (args: Word[], option: RegExp): boolean => args.some(({ value }) => option.test(value));

function removals(args: Word[], isGit: boolean): Operation[] {
  if (has(args, /^(?:--cached|--dry-run|--help|-[a-z]*[ni][a-z]*)$/)) return [];
  const isForced = has(args, isGit ? /^--ignore-unmatch$/ : /^(?:-[a-zA-Z]*f|--force)/);
  const isRecursive = has(args, /^(?:-[a-z]*r|--recursive)/i);
  return operandWords(args).map((target) => ({ type: 'remove', target, isForced, isRecursive }));
}

function transfers(type: 'move' | 'copy', args: Word[]): Operation[] {
  // These leave a file that is there already.
  if (has(args, /^(?:-[a-zA-Z]*[niu][a-zA-Z]*|--no-clobber|--update|--dry-run|--help|--parents|--target.*)$/))
    return [];
  const sources = operandWords(args);
  const intoFolder = args[0]?.value === '-t';
  const target = intoFolder ? sources.shift() : sources.pop();
  return target && sources.length ? [{ type, target, sources, intoFolder }] : [];
}

function inPlace({ name, args }: Program): Operation[] {
  if (!has(args, /^(?:-[nErsuzpl0-9aw]*i|--in-place)/)) return [];
  const scripted = name.endsWith('sed') ? /^(?:-[nEr]*[ef]|--expression|--file)$/ : /^-\w*[eE]$/;
  // On macOS, `-i` takes the backup's suffix as a word of its own.
  const words = args.filter(({ value }, index) => !(args[index - 1]?.value === '-i' && /^(?:\.\w+)?$/.test(value)));
  const hasScript = has(words, scripted) || has(words, /^--(?:expression|file)=/);
  return operandWords(words, scripted)
    .slice(hasScript ? 0 : 1)
    .map((target) => ({ type: 'alter', target }));
}

function gitOperations(program: Program): Operation[] {
  const [subcommand] = valuesOf(program);
  const args = program.args.slice(1);
  if (subcommand === 'rm') return removals(args, true);
  if (subcommand === 'mv') return transfers('move', args);
  if (subcommand === 'apply') return patchOperations(program);
  const onlyUnstages = has(args, /^(?:--staged|-S)$/) && !has(args, /^(?:--worktree|-W)$/);
  if ((subcommand !== 'checkout' && subcommand !== 'restore') || onlyUnstages || has(args, /^-[bB]$/)) return [];
  // A word that names none of the session's files, such as a branch, comes to nothing.
  return operandWords(args)
    .filter(({ value }) => subcommand === 'restore' || has(args, /^--$/) || value.includes('.'))
    .map((target) => ({ type: 'rework', target }));
}

const EDITS_IN_PLACE = anyOf('g?sed perl yq');

function ownOperations(program: Program, output: string): Operation[] {
  const { name, args, stdin } = program;
  const ofCmdlet = program.dialect === 'powershell' && cmdletOperations(program);
  if (ofCmdlet) return ofCmdlet;
  if (name === 'git') return gitOperations(program);
  if (name === 'rm' || name === 'unlink') return removals(args, false);
  if (name === 'mv' || name === 'cp') return transfers(name === 'mv' ? 'move' : 'copy', args);
  if (name === 'mkdir') return operandWords(args, /^-m$/).map((target) => ({ type: 'folder', target }));
  if (name === 'tee') {
    const type = has(args, /^(?:-a|--append)$/) ? 'append' : 'write';
    return operandWords(args).map((target) => ({ type, target, text: stdin }));
  }
  if (/^(?:apply_?patch|patch)$/.test(name)) return patchOperations(program);
  if (EDITS_IN_PLACE.test(name)) return inPlace(program);
  if (name === 'curl' || name === 'wget') {
    const option = name === 'curl' ? /^(?:-[a-zA-Z]*o|--output)$/ : /^-q?O$/;
    const targets = args.filter(({ value }, index) => value !== '-' && option.test(args[index - 1]?.value ?? ''));
    return targets.map((target) => ({ type: 'write', target, text: null }));
  }
  return [
    ...formatterOperations(program, output),
    ...scriptOperations(program).map(
      ({ type, path }): Operation =>
        type === 'alter' ? { type, target: literal(path) } : { type, target: literal(path), text: null },
    ),
  ];
}

/** What a program does to files if it runs and succeeds. `previous` is the program before it in its line. */
export function operationsOf(program: Program, previous?: Program, output = ''): Operation[] {
  const { name, args, redirects, dialect } = program;
  const isSilent = /^(?::|true)$/.test(name) || (!name && !program.wrappers.length && /^\s*>/.test(program.text));
  // PowerShell's line endings and encoding depend on its version and system.
  const printed = dialect === 'powershell' ? null : isSilent && !args.length ? '' : printedBy(program);
  const redirected = redirects.map((redirect): Operation => {
    // `git show HEAD:file > file` puts a file back.
    if (name === 'git' && args[0]?.value === 'show' && args[1]?.value.endsWith(`:${redirect.target.value}`))
      return { type: 'rework', target: redirect.target };
    // The programs of a group share its redirect, which is opened once.
    const appends = redirect.appends || previous?.redirects.includes(redirect);
    const text = redirect.stream === 'errors' ? null : printed;
    return { type: appends ? 'append' : 'write', target: redirect.target, text };
  });
  return [...redirected, ...ownOperations(program, output)];
}
