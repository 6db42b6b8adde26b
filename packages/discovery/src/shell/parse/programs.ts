import { readBash } from './bash.ts';
import { readPowerShell } from './powershell.ts';
import { Budget, type Dialect, type Program, resolvePath, type Script } from './program.ts';
import { unwrap, withoutGitOptions } from './wrappers.ts';

const MAX_LENGTH = 500_000;
/** The parser's time grows with the square of the depth of substitutions, which cannot be more than their number. */
const MOST_SUBSTITUTIONS = 1000;
/** Each program is judged against the others, and against the whole output. */
const MOST_PROGRAMS = 1000;

/** A program of a script that `outer` runs. */
const within = (outer: Program, inner: Program, first: Program | undefined): Program => ({
  ...inner,
  env: { ...outer.env, ...inner.env },
  stdin: inner.stdin ?? outer.stdin,
  place: inner.place === 'here' ? outer.place : inner.place,
  wrappers: [...outer.wrappers, ...inner.wrappers],
  surelyRan: outer.surelyRan && inner.surelyRan && (outer.decides || inner === first),
  conditional: outer.conditional || inner.conditional,
  decides: outer.decides && inner.decides,
  piped: outer.piped || inner.piped,
});

function read(source: string, folder: string | null, dialect: Dialect, budget: Budget): Script {
  if (source.length > MAX_LENGTH || source.split(/[$<>]\(/, MOST_SUBSTITUTIONS + 2).length > MOST_SUBSTITUTIONS + 1)
    throw new RangeError('The command is too long.');
  const script = (dialect === 'bash' ? readBash : readPowerShell)(source, folder, budget);
  let { complete } = script;

  function innermost(outer: Program): Program[] {
    const wrapped = unwrap(outer);
    if (!wrapped) return [outer.name === 'git' ? withoutGitOptions(outer) : outer];
    const { program, script: text } = wrapped;
    // The line's own shell opens a redirect, so in this folder and on this machine.
    const isApart = text !== undefined || program.place !== outer.place || program.folder !== outer.folder;
    const opened = isApart && outer.redirects.length ? [{ ...outer, name: '', args: [], decides: false }] : [];
    const started = isApart ? { ...program, redirects: [] } : program;
    if (text === undefined) return [...opened, ...budget.spend(() => innermost(started))];
    const inner = budget.spend(() => read(text, started.folder, started.dialect, budget));
    complete &&= inner.complete;
    return [...opened, ...inner.programs.map((each) => within(started, each, inner.programs[0]))];
  }

  const programs = script.programs.flatMap(innermost);
  if (programs.length > MOST_PROGRAMS) throw new RangeError('The command starts too many programs.');
  return { programs, folder: script.folder, complete };
}

/**
 * The programs that a command line starts, in order, with wrappers and nested shells looked through. Nothing is run.
 * A line beyond the limits gives none, and is not `complete`.
 */
export function programsOf(command: string, folder: string | null, dialect: Dialect = 'bash'): Script {
  try {
    return read(command, folder && (resolvePath(null, folder) ?? folder), dialect, new Budget());
  } catch (error) {
    if (error instanceof RangeError) return { programs: [], folder: null, complete: false };
    throw error;
  }
}
