import { type ActionDetail, isInside, relativePath, type ShellAction } from '@vibe-replay/model';
import { anyOf, valuesOf } from './arguments.ts';
import { checksOf, labelOf } from './checks.ts';
import { codeHostAction, gitAction, repositoryFacts } from './git.ts';
import type { Program, Script } from './parse/program.ts';
import { cluesToResult, IDLE, TRIMMER } from './result-clues.ts';
import { risksOf } from './risks/risks.ts';

const READER =
  anyOf(`cat head tail less more bat nl tac sed awk grep egrep rg ag jq yq cut sort uniq tr diff strings column
  curl wget get-content gc type select-string sls findstr invoke-webrequest invoke-restmethod`);
const ORDINARY = anyOf(
  `ls ll dir find fd tree wc stat file du df which whereis command test \\[ false cp mv rm rmdir ln touch
  chmod chown tee tar zip unzip gzip gunzip mktemp basename dirname realpath readlink cmp comm ps pgrep kill pkill lsof ss
  netstat env printenv whoami uname id seq xxd od base64 \\w+sum open (?:get|set|new|remove|copy|move|test|add|join|
  split|resolve|stop|out|format|measure|sort|group|where|foreach|convertto|convertfrom)-\\w+`.replace(/\|\s+/g, '|'),
);
const PACKAGE_MANAGER = anyOf('npm pnpm yarn bun pip3? uv poetry bundle gem cargo go composer brew apt(?:-get)?');
const MANAGES_PACKAGES = anyOf('i install ci add remove uninstall update sync lock list ls show view info mod get');

/** Most programs are these, and no risk is among them. */
const onlyPrints = ({ name }: Program): boolean => IDLE.test(name) || TRIMMER.test(name) || READER.test(name);

/** Whether it is a tool that every machine has, for looking at files or moving them. */
export const isEveryday = (program: Program): boolean =>
  !program.name || onlyPrints(program) || ORDINARY.test(program.name);

/** Whether it may print stored text, which can quote a run. A script given in the line often reads a log. */
function quotes(program: Program): boolean {
  const [first = '', second = ''] = valuesOf(program);
  if (program.name === 'git') return /^(?:log|show|diff|grep|blame|cat-file|notes)$/.test(first);
  if (program.name === 'gh' || program.name === 'glab') return first === 'api' || /^(?:view|diff)$/.test(second);
  return (
    [first, second].includes('logs') ||
    (/^(?:node|python[\d.]*|ruby|perl)$/.test(program.name) && /^(?:-[cep]?|)$/.test(first))
  );
}

function detailsOf(programs: Program[], index: number, program: Program, project: string | null): ShellAction[] {
  const { name, text } = program;
  const inProject = (folder: string | null): string | null =>
    folder && project && isInside(folder, project) ? relativePath(folder, project) : folder;
  const followsPipe = programs[index - 1]?.piped;
  if (!name || IDLE.test(name) || (followsPipe && TRIMMER.test(name))) return [];
  if (READER.test(name)) return [{ kind: followsPipe || program.stdin !== null ? 'other' : 'print' }];
  const found = name === 'git' || ORDINARY.test(name) ? [] : checksOf(program);
  const checks = found.map(({ isScript, ...check }) => ({
    ...check,
    folder: inProject(check.folder),
    only: check.only?.replaceAll(`${check.folder}/`, '') ?? null,
    text,
    ...(isScript && { isScript }),
    ...(found.length === 1 && cluesToResult(programs, index, { ...check, isScript })),
  }));
  if (checks.length) return checks;
  const quoting: ActionDetail[] = quotes(program) ? [{ kind: 'print' }] : [];
  if (name === 'git')
    return [{ ...gitAction(program, inProject(program.folder)), ...repositoryFacts(program, project) }, ...quoting];
  if (name === 'gh' || name === 'glab')
    return [{ ...codeHostAction(program), ...repositoryFacts(program, project) }, ...quoting];
  const [first = ''] = valuesOf(program);
  const isOrdinary = ORDINARY.test(name) || (PACKAGE_MANAGER.test(name) && MANAGES_PACKAGES.test(first));
  if (isOrdinary || first === '--version') return [{ kind: 'other' }];
  return [{ kind: 'unknown', name: labelOf(program), folder: inProject(program.folder) }, ...quoting];
}

/** What a command line does, in order. To know more of a program, add a kind to `ActionDetail` and give it here. */
export function actionsOf({ programs, complete }: Script, project: string | null): ShellAction[] {
  const actions: ShellAction[] = [];
  programs.forEach((program, index) => {
    // Staging is not what makes a commit's call fail.
    const decides = program.decides && !(program.name === 'git' && program.args[0]?.value === 'add');
    for (const detail of detailsOf(programs, index, program, project)) {
      const action: ShellAction = {
        ...detail,
        ...(decides && { decides }),
        ...(program.conditional && { conditional: true }),
      };
      const isPlain = Object.keys(detail).length === 1;
      if (!isPlain || JSON.stringify(action) !== JSON.stringify(actions.at(-1))) actions.push(action);
    }
    if (!onlyPrints(program)) actions.push(...risksOf(program, project));
  });
  return complete ? actions : [...actions, { kind: 'unknown', name: '', folder: null }];
}
