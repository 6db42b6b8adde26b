import { actionsIn, flatten, type SessionEvent, type ShellAction } from '@vibe-replay/model';

/** A shell stays in the folder that an earlier step entered, so an action can name one that only a left-out step does. */
export function folderFilter(removed: SessionEvent[], kept: SessionEvent[]): (event: SessionEvent) => SessionEvent {
  if (!removed.length) return (event) => event;
  const typed = flatten(kept)
    .filter((event) => actionsIn(event).length)
    .map((event) => ('input' in event ? JSON.stringify(event.input) : 'text' in event ? event.text : ''))
    .join('\n');
  const isTyped = (folder: string): boolean =>
    folder.split(/[\\/]/).every((name) => name === '.' || typed.includes(name));
  const forget = (action: ShellAction): ShellAction =>
    'folder' in action && action.folder && !isTyped(action.folder) ? { ...action, folder: null } : action;
  return (event) => ('actions' in event ? { ...event, actions: actionsIn(event).map(forget) } : event);
}
