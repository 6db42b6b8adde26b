import { valuesOf } from '../arguments.ts';
import type { Program } from '../parse/program.ts';

/** A quoted path or a variable. */
const NAME = String.raw`(?:r?'[^'\n]{1,300}'|r?"[^"\n]{1,300}"|[A-Za-z_]\w{0,60})`;
const PATH = String.raw`(?:pathlib\.)?Path\(\s*(${NAME})\s*\)`;
const ASSIGNS = String.raw`(?<![\w.])(?<variable>[A-Za-z_]\w{0,60})(?: ?= ?(?!=)| in )(?<value>[^\n;]{0,320})`;
const WRITES = [
  String.raw`(?<![\w])open\(\s*(${NAME})\s*,\s*(?:mode=)?['"][wa]`,
  String.raw`(?:${PATH}|(?<![\w.])(\w{1,60}))\.write_(?:text|bytes)\(`,
  String.raw`\b(?:(?:write|append)File(?:Sync)?|File\.write)\(\s*(${NAME})\s*,`,
];
const READS = [
  String.raw`(?<![\w])open\(\s*(${NAME})\s*(?:\)|,\s*(?:encoding|['"]r))`,
  String.raw`(?:${PATH}|(?<![\w.])(\w{1,60}))\.read_(?:text|bytes)\(`,
  String.raw`\b(?:readFile(?:Sync)?|File\.read(?:lines)?)\(\s*(${NAME})`,
];
/** Long strings are a file's text, which can itself be code that writes files. */
const LONG_STRING = /'''[\s\S]*?'''|"""[\s\S]*?"""|`[^`]*`|^[ \t]*(?:#|\/\/).*/gm;
const USE = new RegExp(`(?=${ASSIGNS})|(?<write>${WRITES.join('|')})|(?<read>${READS.join('|')})`, 'g');
const ONLY_A_NAME = new RegExp(String.raw`^(?:${PATH}|(${NAME}))\s*$`);

function sourceOf(program: Program): string | null {
  if (!/^(?:python[\d.]*|py|node|ruby)$/.test(program.name)) return null;
  const values = valuesOf(program);
  const flag = values.findIndex((value) => /^(?:-[ce]|--eval)$/.test(value));
  if (flag >= 0) return values[flag + 1] ?? null;
  return values[0] === '-' || values.every((value) => value.startsWith('-')) ? program.stdin : null;
}

/** The files that a script given in the line plainly writes. It alters those that it also reads. */
export function scriptOperations(program: Program): { type: 'write' | 'alter'; path: string }[] {
  const source = sourceOf(program)?.replace(LONG_STRING, '0');
  if (!source || /\bchdir\(/.test(source)) return [];
  const variables = new Map<string, string | undefined>();
  const pathOf = (name = ''): string | undefined => /^r?['"]([^$\\{]+)['"]$/.exec(name)?.[1] ?? variables.get(name);
  const read = new Set<string | undefined>();
  const written = new Set<string>();
  for (const match of source.matchAll(USE)) {
    const { variable, value = '', write, read: reading } = match.groups ?? {};
    if (variable) variables.set(variable, pathOf(ONLY_A_NAME.exec(value)?.slice(1).find(Boolean)));
    else {
      const path = pathOf(match.slice(1).findLast(Boolean));
      if (reading || /['"]a$/.test(write ?? '')) read.add(path);
      if (write && path) written.add(path);
    }
  }
  return [...written].map((path) => ({ type: read.has(path) ? 'alter' : 'write', path }));
}
