import { isEveryday, type Program, type Script } from '@vibe-replay/discovery/shell';
import type { ErrorLine } from './errors.ts';

/** A shell call, with the programs that it starts. */
export interface Run {
  step: string;
  command: string;
  script: Script;
  /** A file was edited between the failure in question and this call. */
  followsEdit: boolean;
  /** The assistant asked to run it outside its sandbox. */
  isUnsandboxed: boolean;
}

/** The command that worked after a failure. */
export interface Fix {
  step: string;
  /** What it took the place of. Null for a step of setting up. */
  failed: string | null;
  text: string;
  /** The words that made the difference, by which fixes are compared: `mise`. */
  change: string;
  /** It ran outside the sandbox in which the other had failed. */
  leftSandbox: boolean;
}

/** These prepare the shell for the programs after them. */
const PREPARES = /^(?:source|\.|eval|nvm|fnm|conda|rvm|chruby|sdk|unset)$/;
/** What git does before and after the real work of a line. */
const GIT_ASIDE = /^(?:add|status|diff|log|show)$/;
const SETS_UP =
  /^(?:i|install|ci|sync|add|tidy|download|rebuild|generate|setup|trust|allow|login|up|start|\w+:(?:migrate|prepare|create|setup)|migrate)$/;

const argumentsOf = ({ args }: Program): string => args.map(({ value }) => value).join(' ');
const operandsOf = ({ args }: Program): string[] => args.flatMap(({ value }) => (value.startsWith('-') ? [] : value));
export const goalOf = (program: Program): string | undefined => operandsOf(program)[0];
const isSame = (a: Program, b: Program): boolean => a.name === b.name && argumentsOf(a) === argumentsOf(b);

const isNamed = ({ name }: Program, { key, text }: ErrorLine): boolean =>
  key.split(' ').includes(name.toLowerCase()) || text.split(':', 1)[0]?.split('/').at(-1) === name;
const leavesSandbox = (failure: Run, run: Run): boolean => run.isUnsandboxed && !failure.isUnsandboxed;

/** What the rest of its line does for a program: its folder, and what is sourced or exported before it. */
const settingOf = (program: Program, { programs }: Script): string[] => [
  `cd ${program.folder}`,
  ...programs.slice(0, programs.indexOf(program)).flatMap(({ name, text }) => (PREPARES.test(name) ? text : [])),
  ...Object.keys(program.env).filter((name) => !program.text.includes(`${name}=`)),
];

/** How a program is started: all but its name and arguments. A time limit changes nothing. */
const launchOf = (program: Program, script: Script): string[] =>
  [
    ...settingOf(program, script),
    ...program.wrappers.filter((name) => !/^(?:g?timeout|time)$/.test(name)),
    ...Object.keys(program.env),
    program.path.value.replace(/^\.\//, '').slice(0, -program.name.length),
  ].filter(Boolean);

const added = (before: string[], after: string[]): string[] => after.filter((word) => !before.includes(word));

/** The words that made `after` work where `before` had failed, or nothing if it is other work. */
function changeOf(before: Program, failure: Run, after: Program, run: Run, error: ErrorLine): string {
  if (before.name !== after.name) {
    // Another program took the same arguments: `python3` for `python`.
    const isMissing = error.cause === 'program' && isNamed(before, error);
    return isMissing && before.args.length && argumentsOf(before) === argumentsOf(after) ? after.path.value : '';
  }
  // Whatever the error, the code is not at fault if the very same passes once it is started another way.
  const isRelaunch = isSame(before, after) && !run.followsEdit;
  if (!isRelaunch && (error.cause === 'other' || goalOf(before) !== goalOf(after))) return '';
  const [failed, worked] = [launchOf(before, failure.script), launchOf(after, run.script)];
  if (leavesSandbox(failure, run)) worked.push('no sandbox');
  // A change of folder beside another change is taken for chance.
  const news = added(failed, worked);
  if (news.length) return news.filter((word) => news.length === 1 || !word.startsWith('cd ')).join(' ');
  const dropped = added(worked, failed).join(' ');
  if (isRelaunch && dropped) return `without ${dropped}`;
  // An everyday tool is used all the time, so only its use on the same things is another try.
  const isRetry = !isEveryday(before) || operandsOf(before).join() === operandsOf(after).join();
  return error.cause === 'misuse' && isRetry && before.text !== after.text ? `other options for ${after.name}` : '';
}

/** The programs that the error names, or that were given the option or pattern which it names. */
export function blamedIn({ programs }: Script, error: ErrorLine): Program[] {
  if (error.cause !== 'program' && error.cause !== 'misuse') return [];
  const named = programs.filter((program) => isNamed(program, error));
  const { word } = error;
  if (named.length || !word) return named;
  // `-name` can be read as `-n` and more.
  return programs.filter(({ args }) => args.some(({ value }) => value.startsWith(word)));
}

/** The programs that may be to blame. An everyday tool is one only if the error names it. */
export function suspectsIn(script: Script, error: ErrorLine): Program[] {
  const blamed = blamedIn(script, error);
  if (blamed.length) return blamed;
  const started = script.programs.filter((program) => !isEveryday(program) && !PREPARES.test(program.name));
  const main = started.filter((program) => program.name !== 'git' || !GIT_ASIDE.test(goalOf(program) ?? ''));
  const all = main.length ? main : started;
  // An error that starts with a file's name comes from the program that was given that file.
  const given = all.filter(({ args }) =>
    args.some(({ value }) => /\.\w/.test(value) && error.text.startsWith(`${value}:`)),
  );
  return given.length ? given : all;
}

/** The last step of setting up, such as `npm install`, before the same command passed. */
function remedyIn(runs: Run[], failed: Program): Fix | null {
  const remedies = runs.flatMap(({ step, script }) =>
    script.programs
      .filter((each) => !isEveryday(each) && each.name !== 'git' && !isSame(each, failed))
      .filter(({ args }) => args.slice(0, 3).some(({ value }) => SETS_UP.test(value)))
      .map(({ text }) => ({ step, failed: null, text, change: text, leftSandbox: false })),
  );
  return remedies.at(-1) ?? null;
}

/** What worked in place of a failed call, among the later calls that succeeded. */
export function fixOf(failure: Run, error: ErrorLine, later: Run[]): Fix | null {
  const suspects = suspectsIn(failure.script, error);
  for (const [index, run] of later.entries()) {
    const { step, command, script } = run;
    const ran = script.programs.filter(({ conditional }) => !conditional);
    // Which of several programs failed is not known, so all of them must have worked since.
    const others = suspects.length > 1 ? suspects.filter(({ name }) => name !== 'git') : [];
    if (!others.every((before) => ran.some(({ name }) => name === before.name))) continue;
    for (const before of suspects) {
      for (const after of ran) {
        const change = changeOf(before, failure, after, run, error);
        if (!change) continue;
        // What made the difference may stand elsewhere in the line.
        const standsAlone =
          suspects.length === 1 &&
          (before.text !== after.text || leavesSandbox(failure, run)) &&
          !added(settingOf(before, failure.script), settingOf(after, script)).length;
        const [failed, text] = standsAlone ? [before.text, after.text] : [failure.command, command];
        return { step, failed, text, change, leftSandbox: leavesSandbox(failure, run) };
      }
    }
    const [first] = suspects;
    // It all passed unchanged, so nothing later is its fix.
    if (first && suspects.every((before) => ran.some((after) => isSame(before, after))))
      return error.cause === 'other' ? null : remedyIn(later.slice(0, index + 1), first);
  }
  return null;
}
