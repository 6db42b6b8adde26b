import { type Command, isInside, list, type Session, type SessionEvent, string, type ToolOf } from '@vibe-replay/model';
import { actionsOf } from './actions.ts';
import { addShellChanges } from './files/changes.ts';
import { type Dialect, isOnWindows, resolvePath, type Script } from './parse/program.ts';
import { programsOf } from './parse/programs.ts';
import { spareOwnFolders } from './risks/own-folders.ts';

type ShellEvent = ToolOf<'shell'> | Command;

/** The arguments under which assistants name a call's folder. */
const FOLDER_ARGUMENTS = ['workdir', 'cwd', 'dir_path', 'directory', 'working_directory', 'workingDirectory'];

/** Tools whose shell stays in its folder from one call to the next. */
const LASTING_SHELL = /^(?:Bash|PowerShell)$/;

/** Whether a call asked to run outside the sandbox, as Codex, Claude Code and Cursor do that. */
export const isUnsandboxed = ({ input }: ToolOf<'shell'>): boolean =>
  input.sandbox_permissions === 'require_escalated' ||
  input.with_escalated_permissions === true ||
  input.dangerouslyDisableSandbox === true ||
  list(input.required_permissions).length > 0;

const commandOf = (event: ShellEvent): string => (event.type === 'tool' ? event.command : event.text);

function dialectOf(event: ShellEvent, project: string | null): Dialect {
  const tool = event.type === 'tool' ? event.name : '';
  if (/powershell|pwsh/i.test(tool)) return 'powershell';
  return isOnWindows(project) && !/bash/i.test(tool) && !/<<|\/dev\/null/.test(commandOf(event))
    ? 'powershell'
    : 'bash';
}

/** One call's programs, for the few that need more than their actions. An earlier call's `cd` is not followed. */
export const scriptOf = (event: ShellEvent, project: string | null): Script =>
  programsOf(commandOf(event), project, dialectOf(event, project));

/**
 * Reads each shell call and each of the user's own commands.
 * On the main thread of a lasting shell, a `cd` within the project holds for the next call.
 */
function scriptsIn(events: SessionEvent[], project: string | null, isMain: boolean): [ShellEvent, Script][] {
  let current = project;
  return events.flatMap((event): [ShellEvent, Script][] => {
    if ('events' in event) return scriptsIn(event.events, project, false);
    if ((event.type !== 'tool' && event.type !== 'command') || event.kind !== 'shell') return [];
    const command = commandOf(event);
    // Entering the folder that we believe the shell to be in shows that it was reset.
    const entered = /^cd (?:\.\/)?([\w-][^\s/;]*)/.exec(command)?.[1];
    if (entered && project && `${current}/`.slice(project.length).includes(`/${entered}/`)) current = project;
    const named = event.type === 'tool' && FOLDER_ARGUMENTS.map((name) => string(event.input[name])).find(Boolean);
    const script = programsOf(command, named ? resolvePath(project, named) : current, dialectOf(event, project));
    const lasts =
      event.type === 'tool' &&
      LASTING_SHELL.test(event.name) &&
      event.outcome === 'ok' &&
      !event.input.run_in_background;
    if (isMain && lasts && project)
      current = script.folder && isInside(script.folder, project) ? script.folder : project;
    return [[event, script]];
  });
}

/**
 * Gives every shell command of a session its `actions` and `edits`. A stored session's actions are worked out anew.
 * Its edits are not, as they were masked and selected: only one that was stored without actions gains them.
 */
export function addShellActions(session: Session): Session {
  const { events, project } = session;
  const scripts = new Map<SessionEvent, Script>();
  let wasStoredWithActions = false;
  let removesFolder = false;
  for (const [event, script] of scriptsIn(events, project, true)) {
    wasStoredWithActions ||= !!event.actions;
    event.actions = actionsOf(script, project);
    removesFolder ||= event.actions.some(({ kind }) => kind === 'deletesFolder');
    scripts.set(event, script);
  }
  if (scripts.size && !wasStoredWithActions) addShellChanges(session, scripts);
  if (removesFolder) spareOwnFolders(session, scripts);
  return session;
}
