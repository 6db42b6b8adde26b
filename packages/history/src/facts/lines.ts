import { countLines, editsIn, flatten, isStillChanged, pathKey, type Session } from '@vibe-replay/model';

/**
 * Shares out each file's changed lines among the steps that edited it, earliest first, and none more than its edit has.
 * So a fork that goes on editing a file is not credited again with the lines of the steps that it copied.
 */
export function* linesByStep({
  events,
  changes,
}: Session): Generator<{ step: string; added: number; removed: number }> {
  const editsAt = new Map(flatten(events).map((event) => [event.step, editsIn(event)]));
  for (const change of changes.filter(isStillChanged)) {
    const rest = { added: change.added, removed: change.removed };
    for (const step of change.steps.slice(0, -1)) {
      const edits = editsAt.get(step)?.filter(({ path }) => pathKey(path) === pathKey(change.path)) ?? [];
      const own = countLines(edits.flatMap(({ hunks }) => hunks));
      const added = Math.min(own.added, rest.added);
      const removed = Math.min(own.removed, rest.removed);
      rest.added -= added;
      rest.removed -= removed;
      yield { step, added, removed };
    }
    yield { step: change.steps.at(-1) ?? '', ...rest };
  }
}
