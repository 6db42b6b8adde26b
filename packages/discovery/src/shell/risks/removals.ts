import { isGenerated, isTemporary, relativePath } from '@vibe-replay/model';
import { anyOf } from '../arguments.ts';
import { type Program, resolvePath, type Word } from '../parse/program.ts';
import { hasArgument, type Risk } from './risk.ts';

const POWERSHELL_REMOVER = anyOf('remove-item ri rm rmdir rd del erase');
const POWERSHELL_VALUED = /^-(?:erroraction|ea|include|exclude|filter)$/i;
const DATABASE_FILE = /\.(?:db|sqlite3?|duckdb|tfstate)$/;
const FILE = /[^/]\.[A-Za-z*]\w{0,5}$/;
const TEST_DATA = /(?:^|[\W_])test[^/]*$/i;

/** The path that a word names, from the project's folder. Null if it is not known, or is temporary or generated. */
export function keptPathOf(word: Word, program: Program, project: string | null): string | null {
  const path = word.literal && program.place === 'here' ? resolvePath(program.folder, word.value) : null;
  if (!path || isTemporary(path, project)) return null;
  const relative = relativePath(path, project);
  return isGenerated(relative) ? null : relative;
}

/** Folders and databases that are removed. A single file's removal shows among the changes. */
export function removalRisks(program: Program, project: string | null): Risk[] {
  const { name, args, dialect } = program;
  const isPowerShell = dialect === 'powershell' && POWERSHELL_REMOVER.test(name);
  if (!isPowerShell && name !== 'rm' && name !== 'rimraf') return [];
  // With a filter, the folder itself stays.
  if (hasArgument(program, /^-(?:include|filter)$/i)) return [];
  const recursion = isPowerShell ? /^(?:-r|-rec\w*|-rf|-fr|\/s)$/i : /^(?:-[a-z]*r[a-z]*|--recursive)$/i;
  const isRecursive = name === 'rimraf' || hasArgument(program, recursion);
  return args.flatMap((word, index) => {
    const isOption = word.value.startsWith('-') || (isPowerShell && /^\/[a-z]$/i.test(word.value));
    if (isOption || POWERSHELL_VALUED.test(args[index - 1]?.value ?? '')) return [];
    const values = isPowerShell ? word.value.split(',') : withBracesExpanded(word);
    return values.flatMap((value): Risk[] => {
      const path = value && keptPathOf({ ...word, value }, program, project);
      if (!path) return [];
      if (DATABASE_FILE.test(path)) return TEST_DATA.test(path) ? [] : [{ kind: 'deletesData', name: path }];
      return isRecursive && !FILE.test(path) ? [{ kind: 'deletesFolder', name: path }] : [];
    });
  });
}

/** `a/{b,c}` is `a/b` and `a/c`. */
function withBracesExpanded({ value, isPattern }: Word): string[] {
  const [, before, choices, after] = (isPattern && /^([^{]*)\{([^{}]*)\}(.*)$/.exec(value)) || [];
  return choices ? choices.split(',').map((choice) => `${before}${choice}${after}`) : [value];
}
