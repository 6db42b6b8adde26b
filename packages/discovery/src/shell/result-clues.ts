/** A pipe or a later command often hides a check's exit status. These find what else in the line tells its result. */

import type { CheckAction } from '@vibe-replay/model';
import { anyOf, valuesOf } from './arguments.ts';
import type { Check } from './checks.ts';
import type { Program } from './parse/program.ts';

/** These print nothing of note, and hardly ever fail. */
export const IDLE =
  anyOf(`echo printf true : sleep pwd date mkdir wait trap source \\. setopt shopt shift break continue return
  write-host write-output start-sleep out-null`);
/** After a pipe, these only trim or reshape. */
export const TRIMMER = anyOf('head tail cat tee select-object select out-string tee-object');
const KEEPS_END = anyOf('tail cat tee');
const ECHO = anyOf('echo write-host write-output');
/** These print nothing when they pass. */
const SILENT = anyOf('tsc tsgo vue-tsc eslint flake8 shellcheck staticcheck go javac');
/** These end with a line of their own when a script fails. npm and Yarn may not. */
const REPORTS_FAILURE = anyOf('bun pnpm g?make just mise');

type Clues = Pick<CheckAction, 'passesSilently' | 'reportsFailure' | 'statusAfter' | 'printsAfter' | 'printsBefore'>;

/** A program, and those that its output passes through. */
function pipelineAt(programs: Program[], index: number): Program[] {
  let end = index;
  while (programs[end]?.piped) end++;
  return programs.slice(index, end + 1);
}

/** Whether what the first program prints reaches the call's output, changed by nothing but these filters. */
const isShown = (pipeline: Program[], filters: RegExp): boolean =>
  !pipeline.at(-1)?.piped &&
  pipeline.every(({ name, redirects }, index) => !redirects.length && (!index || filters.test(name)));

/** The words before the exit status in an `echo` that follows a program, where that status can only be its own. */
function statusLabel(pipeline: Program[], next: Program | undefined): string | undefined {
  if (!next || !ECHO.test(next.name)) return undefined;
  const pattern = pipeline.length > 1 ? /^([^$`\n]*)\$\{PIPESTATUS\[0\]\}/ : /^([^$`\n]*)\$(?:\?|LASTEXITCODE)/;
  return pattern.exec(valuesOf(next).join(' '))?.[1];
}

/** The line that a neighbour prints, as in `echo "== lint =="`. It is empty where there is no neighbour. */
function headingOf(program: Program | undefined): string | null {
  if (!program) return '';
  const [word, second] = program.args;
  const isPlain = ECHO.test(program.name) && !program.piped && !program.redirects.length && !program.conditional;
  return isPlain && word?.literal && !second && /^[^\n\\]{3,200}$/.test(word.value) ? word.value.trim() || null : null;
}

export function cluesToResult(programs: Program[], index: number, { kind, isScript }: Check): Clues {
  const pipeline = pipelineAt(programs, index);
  const [program] = pipeline;
  if (!program || program.conditional) return {};
  const next = programs[index + pipeline.length];
  const isFirst = programs.findIndex(({ name }) => !IDLE.test(name)) === index;
  const [printsAfter, printsBefore] = [headingOf(programs[index - 1]), headingOf(next)];
  const hasRun = program.surelyRan || isFirst;
  const clues: Clues = {};
  const statusAfter = hasRun ? statusLabel(pipeline, next) : undefined;
  if (statusAfter !== undefined) clues.statusAfter = statusAfter;
  if (printsAfter !== null && printsBefore !== null && (printsAfter || printsBefore))
    Object.assign(clues, { printsAfter, printsBefore });
  if (kind !== 'test' && (isScript || SILENT.test(program.name)) && isShown(pipeline, TRIMMER))
    clues.passesSilently = true;
  const isQuiet = program.wrappers.length > 0 || valuesOf(program).some((value) => /^(?:-s|--silent)$/.test(value));
  if (isScript && hasRun && REPORTS_FAILURE.test(program.name) && !isQuiet && isShown(pipeline, KEEPS_END))
    clues.reportsFailure = true;
  return clues;
}
