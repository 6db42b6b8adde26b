import { baseName, compareSteps, isInside, type Session, type SessionEvent, shellCallOf } from '@vibe-replay/model';
import { anyOf, operandWords } from '../arguments.ts';
import { newInGit } from '../files/reads.ts';
import { type Program, resolvePath, type Script } from '../parse/program.ts';
import { removalRisks } from './removals.ts';
import { hasArgument } from './risk.ts';

const SCAFFOLDER = anyOf('npm pnpm yarn bun');
const NOT_THERE = /^ls: (?:cannot access )?'?(.+?)'?: No such file or directory$/gm;

/** The folders that a program makes. */
function madeBy(program: Program): string[] {
  const { name, args } = program;
  const end = args.findIndex(({ value }) => value === '--');
  const words = operandWords(end < 0 ? args : args.slice(0, end), /^(?:-[mb]|--(?:branch|depth|template))$/);
  const verb = words[0]?.value;
  const fills = (name === 'git' && verb === 'clone') || (SCAFFOLDER.test(name) && verb === 'create');
  // A copy that keeps its source's name is a new folder: one that was there would have it inside.
  const copies =
    name === 'cp' &&
    words.length === 2 &&
    baseName(words[0]?.value ?? '') === baseName(words[1]?.value ?? '') &&
    !/[/.]$/.test(words[0]?.value ?? '');
  const made = name === 'mkdir' ? words : fills ? words.slice(2, 3) : copies ? words.slice(1) : [];
  return made.flatMap(({ value, literal }) => (literal && value !== '.' && resolvePath(program.folder, value)) || []);
}

/** Takes back `deletesFolder` where the session had made the folder, or had seen that there was none. */
export function spareOwnFolders({ changes, project }: Session, scripts: Map<SessionEvent, Script>): void {
  /** `mkdir -p` succeeds on a folder that is there, so it says nothing of those below it. */
  let own: { path: string; withAllBelow: boolean }[] = [];
  const removedBy = (program: Program): { name: string; folder: string }[] =>
    removalRisks(program, project).map(({ name }) => ({ name, folder: resolvePath(project, name) ?? name }));
  const removals = [...scripts.values()].flatMap(({ programs }) => programs.flatMap(removedBy));
  const holdsRemoval = (path: string): boolean => removals.some(({ folder }) => isInside(folder, path));
  for (const [event, { programs }] of scripts) {
    const call = shellCallOf(event);
    if (!call) continue;
    const spared = new Set<string>();
    for (const program of programs) {
      for (const { name, folder } of removedBy(program)) {
        const isOwn = own.some(
          ({ path, withAllBelow }) => isInside(folder, path) && (withAllBelow || isInside(path, folder)),
        );
        if (isOwn) spared.add(name);
      }
      // What is moved into a folder is lost with it.
      const target = program.name === 'mv' && resolvePath(program.folder, program.args.at(-1)?.value ?? '');
      if (target) own = own.filter(({ path }) => !isInside(target, path));
      if (call.status !== 'ok' || program.conditional) continue;
      const withAllBelow = !hasArgument(program, /^(?:-\w*p\w*|--parents|-force)$/i);
      for (const path of madeBy(program)) own.push({ path, withAllBelow });
    }
    if (spared.size)
      Object.assign(event, {
        actions: call.actions.filter((each) => each.kind !== 'deletesFolder' || !spared.has(each.name)),
      });

    const listing = programs.find(({ name }) => name === 'ls');
    const absent = [...((listing && call.output) || '').matchAll(NOT_THERE)].flatMap(
      ([, path = '']) => resolvePath(listing?.folder ?? null, path) ?? [],
    );
    // Git names a folder only if it tracks nothing there.
    const isFilled = (folder: string): boolean => {
      const files = changes.filter(({ path }) => isInside(path, folder));
      return (
        files.length > 0 &&
        files.every(({ status }) => status === 'created') &&
        files.some(({ steps: [first = call.step] }) => compareSteps(first, call.step) < 0)
      );
    };
    for (const path of [...absent, ...newInGit(programs, call).filter(holdsRemoval).filter(isFilled)])
      own.push({ path, withAllBelow: true });
  }
}
