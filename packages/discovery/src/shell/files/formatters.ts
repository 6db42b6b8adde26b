import { baseName } from '@vibe-replay/model';
import { anyOf, operandWords, valuesOf } from '../arguments.ts';
import { literal, type Program } from '../parse/program.ts';
import type { Operation } from './operation.ts';

const SCRIPTS = '[cm]?[jt]sx? vue svelte';
const WEB = `${SCRIPTS} jsonc? s?css`;

/** A formatter's name, the word that makes it write (none if it always does), and the endings of the files that it handles. */
const ROWS: [names: string, writes: string, endings: string][] = [
  ['prettier', '--write -w', `${WEB} html mdx? ya?ml`],
  ['biome', '--write --fix --apply', WEB],
  ['eslint oxlint standard', '--fix', SCRIPTS],
  ['gofmt goimports gofumpt', '-w', 'go'],
  ['go', 'fmt', 'go'],
  ['ruff', 'format --fix', 'pyi?'],
  ['black isort', '', 'pyi?'],
  ['cargo', 'fmt', 'rs'],
  ['rustfmt', '', 'rs'],
  ['rubocop standardrb', '-a -A --auto-?correct(?:-all)? --fix', 'rb rake'],
  ['clang-format', '-i', 'c cc cpp h hpp m'],
  ['shfmt', '-w', 'sh bash'],
  ['terraform tofu', 'fmt', 'tf'],
  ['dart', 'format', 'dart'],
  ['mix', 'format', 'exs?'],
  ['dotnet', 'format', 'cs'],
];

const FORMATTERS = ROWS.map(([names, writes, endings]) => ({
  names: anyOf(names),
  writes: writes ? anyOf(writes) : null,
  files: new RegExp(`\\.(?:${endings.replaceAll(' ', '|')})$`),
}));

const ANY_FORMATTER = anyOf(ROWS.map(([names]) => names).join(' '));

const ONLY_REPORTS = anyOf('--?check(?:-only)? --diff --dry-run --verify-no-changes --version --help');
const VALUED = anyOf(
  '-c --config(?:-path)? --ignore-path --only --except --select --ignore --exclude --ext -local -p --package --line-length',
);
const SUBCOMMAND = anyOf('fmt format check lint');

/** These print the name of each file that they change. */
const LISTS_CHANGED = anyOf('go terraform tofu');
const CHANGED_NOTHING = /^\d+ files? left unchanged|^Checked \d+ files? in .{1,20}No fixes applied/m;
const CHANGED_SOME = /\breformatted\b|\b[1-9]\d* fixed\b|\bFixed [1-9]/;

/** A formatter changes the files that it names. In a folder, it may change those that it handles. */
export function formatterOperations(program: Program, output: string): Operation[] {
  if (!ANY_FORMATTER.test(program.name)) return [];
  const values = valuesOf(program);
  const formatter = FORMATTERS.find(({ names }) => names.test(program.name));
  if (!formatter || values.some((value) => ONLY_REPORTS.test(value))) return [];
  const { writes, files } = formatter;
  if (writes && !values.some((value) => writes.test(value))) return [];
  if (/^(?:ruff|black|biome)$/.test(program.name) && CHANGED_NOTHING.test(output) && !CHANGED_SOME.test(output))
    return [];
  const listsChanged = LISTS_CHANGED.test(program.name) && !program.piped && !program.redirects.length;
  const targets = operandWords(program.args, VALUED).filter(({ value }) => !SUBCOMMAND.test(value));
  return (targets.length ? targets : [literal('.')]).map((target) =>
    files.test(target.value) && !/[*?{]/.test(target.value)
      ? { type: 'alter', target }
      : {
          type: 'rework',
          // Go writes `./...` for a folder and all below it. Others expand quoted patterns themselves.
          target: {
            ...target,
            value: target.value.replace(/\/\.\.\.$/, ''),
            ...(/[*{]/.test(target.value) && { isPattern: true }),
          },
          handles: (path) => files.test(path) && (!listsChanged || output.includes(baseName(path))),
        },
  );
}
