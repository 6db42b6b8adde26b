import { actionsIn, flatten, type SessionEvent, type ShellAction } from '@vibe-replay/model';

/** These name a path, which starts with the shell's folder. */
const PATH_RISKS = ['deletesFolder', 'deletesData', 'revertsFile', 'resetsElsewhere'];

/** A shell stays in the folder that an earlier step entered, so an action can name one that only a left-out step does. */
export function folderFilter(removed: SessionEvent[], kept: SessionEvent[]): (event: SessionEvent) => SessionEvent {
  if (!removed.length) return (event) => event;
  const typed = flatten(kept)
    .filter((event) => actionsIn(event).length)
    .map((event) => ('input' in event ? JSON.stringify(event.input) : 'text' in event ? event.text : ''))
    .join('\n');
  const isTyped = (folder: string): boolean =>
    folder.split(/[\\/]/).every((name) => name === '.' || typed.includes(name));
  function forget(action: ShellAction): ShellAction {
    if ('folder' in action) return action.folder && !isTyped(action.folder) ? { ...action, folder: null } : action;
    if (!('name' in action) || !PATH_RISKS.includes(action.kind) || isTyped(action.name)) return action;
    const names = action.name.split('/');
    return { ...action, name: ['…', ...names.slice(names.findLastIndex((name) => !isTyped(name)) + 1)].join('/') };
  }
  return (event) => ('actions' in event ? { ...event, actions: actionsIn(event).map(forget) } : event);
}
