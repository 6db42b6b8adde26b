import type { FileRead, ShellCall, ToolOf } from '@vibe-replay/model';
import { anyOf, valuesOf } from '../arguments.ts';
import { type Program, resolvePath, type Word } from '../parse/program.ts';

/** How clients say that they cut a command's output. */
const CUT =
  /^Total output lines: \d|\d+ (?:tokens|chars|characters|lines|bytes) truncated|\[\.\.\. ?omitted|^\[Showing |<persisted-output>/m;

/** The lines of a file that a call printed and nothing else, with `cat` or `sed -n 1,200p`. */
export function readBy(
  programs: Program[],
  { output, outputNote, outcome }: ToolOf<'shell'>,
  pathOf: (program: Program, word: Word) => string | null,
): FileRead | null {
  const [program, ...others] = programs.filter(({ name }) => name !== 'source');
  // Some clients trim the output, and a terminal changes its line endings.
  if (!program || others.length || outcome !== 'ok' || outputNote || !output?.endsWith('\n') || output.includes('\r'))
    return null;
  const { name, args, redirects, place, dialect } = program;
  const options = valuesOf(program).slice(0, -1).join(' ');
  const [, first = '1', last] = (name === 'sed' && /^-n (\d{1,7}),(\d{1,7}|\$)p$/.exec(options)) || [];
  const file = args.at(-1);
  if (!(last || (name === 'cat' && !options)) || !file || file.isPattern || redirects.length) return null;
  const path = place === 'here' && dialect === 'bash' && !CUT.test(output) ? pathOf(program, file) : null;
  const spare = (Number(last) || Number.POSITIVE_INFINITY) - Number(first) + 2 - output.split('\n').length;
  return path && spare >= 0
    ? { path, text: output, startLine: Number(first), reachesEnd: spare > 0, inexact: false }
    : null;
}

const MOVES_WORK = anyOf('checkout switch restore reset stash pull merge rebase cherry-pick revert am apply clean pr');
const CHANGES_UNNAMED = anyOf('npm pnpm yarn bun pip3? uv poetry bundle cargo go composer tar unzip patch ln');

/** Whether a call may have changed files that it does not name. Checks and everyday tools do not. */
export function mayChangeAny(programs: Program[], call: ShellCall): boolean {
  const changes = (program: Program): boolean => {
    const values = valuesOf(program);
    const [first = ''] = values;
    if (program.name === 'git' || program.name === 'gh')
      return MOVES_WORK.test(first) && (first !== 'pr' || values[1] === 'checkout');
    if (program.name === 'find') return values.some((value) => /^-(?:exec|delete)/.test(value));
    return (
      CHANGES_UNNAMED.test(program.name) && /^(?:i|install|add|remove|uninstall|update|get|mod|-.*|.*\..*)$/.test(first)
    );
  };
  return call.actions.some(({ kind }) => kind === 'unknown') || programs.some(changes);
}

const NEW_IN_GIT = /^(?:(?:\?\?|A[ M]| A) | create mode \d+ |\tnew file: +)"?([^"\n]+)"?$/gm;

/** The files and folders that git's output calls new. */
export function newInGit(programs: Program[], { output }: ShellCall): string[] {
  const folders = new Set(
    programs.flatMap((each) =>
      each.name === 'git' && /^(?:status|commit)$/.test(valuesOf(each)[0] ?? '') ? [each.folder] : [],
    ),
  );
  const [folder = null] = folders;
  if (folders.size !== 1) return [];
  return [...(output ?? '').matchAll(NEW_IN_GIT)].flatMap(([, path = '']) => resolvePath(folder, path) ?? []);
}
