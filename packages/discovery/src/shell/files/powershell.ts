import type { Program, Word } from '../parse/program.ts';
import type { Operation } from './operation.ts';

const SWITCH = /^(?:force|recurse|r|rf|f|append|nonewline|passthru|whatif|noclobber|verbose|confirm.*)$/;

/** A cmdlet's named parameters, in lower case, and the rest. A switch's value is its own word. */
function parametersOf(args: Word[]): { named: Map<string, Word | undefined>; rest: Word[] } {
  const named = new Map<string, Word | undefined>();
  const rest: Word[] = [];
  const words = args.values();
  for (const word of words) {
    const name = /^-([a-z]\S*)$/i.exec(word.value)?.[1]?.toLowerCase();
    if (name) named.set(name, SWITCH.test(name) ? word : words.next().value);
    else rest.push(word);
  }
  return { named, rest };
}

/** `a,b` and `a, b` are lists. */
const listed = (words: Word[]): Word[] =>
  words.flatMap((word) => word.value.split(',').flatMap((value) => (value ? { ...word, value } : [])));

/** What a PowerShell cmdlet does to files. Null for any other program. */
export function cmdletOperations({ name, args, stdin }: Program): Operation[] | null {
  const { named, rest } = parametersOf(args);
  const path = named.get('path') ?? named.get('literalpath') ?? named.get('filepath') ?? rest.shift();
  const isNarrowed = ['whatif', 'filter', 'include', 'exclude', 'name'].some((each) => named.has(each));
  const unlessNarrowed = (operations: (target: Word) => Operation[]): Operation[] =>
    path && !isNarrowed ? operations(path) : [];

  if (/^(?:set-content|add-content|out-file|tee-object|tee)$/.test(name)) {
    const value = named.get('value') ?? rest[0];
    // Commas on one line may separate the values of a list.
    const isOneText = value?.literal && rest.length < 2 && (value.value.includes('\n') || !value.value.includes(','));
    const given = value ? (isOneText ? `${value.value}\n` : null) : stdin;
    const text = named.has('nonewline') ? (given?.slice(0, -1) ?? null) : given;
    const type = name === 'add-content' || named.has('append') ? 'append' : 'write';
    return unlessNarrowed((target) => [{ type, target, text }]);
  }
  if (/^(?:remove-item|rm|ri|del|erase)$/.test(name)) {
    const isRecursive = ['recurse', 'r', 'rf'].some((each) => named.has(each));
    const isForced = ['erroraction', 'ea', 'f', 'rf'].some((each) => named.has(each));
    return unlessNarrowed((first) =>
      listed([first, ...rest]).map((target) => ({ type: 'remove', target, isForced, isRecursive })),
    );
  }
  if (/^(?:(?:move|copy)-item|mv|move|cp|copy)$/.test(name)) {
    const target = named.get('destination') ?? rest.pop();
    const type = name.startsWith('m') ? 'move' : 'copy';
    return unlessNarrowed((first) => (target ? [{ type, target, sources: listed([first, ...rest]) }] : []));
  }
  if (/^(?:rename-item|ren)$/.test(name)) {
    const next = named.get('newname') ?? rest[0];
    return unlessNarrowed((source) => {
      const value = source.value.replace(/[^\\/]+$/, () => next?.value ?? '');
      return next?.literal ? [{ type: 'move', target: { ...source, value }, sources: [source] }] : [];
    });
  }
  if (name !== 'new-item' && name !== 'mkdir') return null;
  const kind =
    name === 'mkdir' ? 'directory' : ((named.get('itemtype') ?? named.get('type'))?.value.toLowerCase() ?? 'file');
  const value = named.get('value');
  const text = value ? (value.literal ? value.value : null) : stdin === null ? '' : null;
  return unlessNarrowed((target) =>
    kind === 'file' ? [{ type: 'write', target, text }] : kind === 'directory' ? [{ type: 'folder', target }] : [],
  );
}
