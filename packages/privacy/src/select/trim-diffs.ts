import {
  countChange,
  editsIn,
  type FileChange,
  flatten,
  type Hunk,
  isMarker,
  leastKnown,
  pathKey,
  type SessionEvent,
} from '@vibe-replay/model';

/** The lines that these events wrote, or may have: a command can write a here-document or a quoted text. */
export function linesWrittenBy(events: SessionEvent[]): Set<string> {
  const diffs = flatten(events)
    .flatMap(editsIn)
    .flatMap(({ hunks }) => hunks.map(({ diff }) => diff));
  const added = diffs.flatMap((diff) => diff.split('\n').flatMap((line) => (line[0] === '+' ? line.slice(1) : [])));
  const commands = flatten(events).flatMap((event) =>
    'command' in event ? event.command : event.type === 'command' ? event.text : [],
  );
  const typed = commands.flatMap((command) => [/\n/, /\\n|[\n"]/, /\\n|[\n']/].flatMap((end) => command.split(end)));
  return new Set([...added, ...typed].map((line) => line.trim()).filter((line) => /[\p{L}\p{N}]/u.test(line)));
}

/** A hunk as its runs of changed lines. Context may be the work of a step that is left out, as may a removed line. */
export function withoutContext<Each extends Hunk>(hunk: Each, hidden: Set<string>): Each[] {
  const runs: Each[] = [];
  let { oldStart, newStart } = hunk;
  let run: Each | null = null;
  for (const line of hunk.diff.split('\n')) {
    const sign = line[0];
    if (sign === '\\') continue;
    const shown = sign === '-' && hidden.has(line.slice(1).trim()) ? '-[left out]' : line;
    if (sign !== '+' && sign !== '-') run = null;
    else if (run) run.diff += `\n${shown}`;
    else {
      run = { ...hunk, oldStart, newStart, diff: shown };
      runs.push(run);
    }
    if (oldStart && sign !== '+') oldStart++;
    if (newStart && sign !== '-') newStart++;
  }
  return runs;
}

/** The changes that the kept calls account for. Only a file that they alone wrote stays whole. */
export function trimChanges(changes: FileChange[], kept: SessionEvent[], hidden: Set<string>): FileChange[] {
  const all = flatten(kept);
  const editsAt = new Map(all.flatMap((event) => (isMarker(event) ? [] : [[event.step, editsIn(event)]])));
  const isExcerpt = all.some(isMarker);
  return changes.flatMap((change): FileChange[] => {
    const steps = change.steps.filter((step) => editsAt.has(step));
    if (!steps.length) return [];
    const ifKept = (step: string | null | undefined): string | undefined =>
      step && editsAt.has(step) ? step : undefined;
    const edits = steps.flatMap((step) =>
      (editsAt.get(step) ?? [])
        .filter(({ path }) => pathKey(path) === pathKey(change.path))
        .map((edit) => ({ step, edit })),
    );
    const told = {
      ...change,
      steps,
      removedAt: ifKept(change.removedAt) ?? null,
      unknownAfter: ifKept(change.unknownAfter),
      knownBy: leastKnown(edits.map(({ edit }) => edit)),
    };
    // What a copy holds may be the work of a step that is left out.
    const isCopy = isExcerpt && edits.some(({ edit }) => edit.from);
    const isComplete = steps.length === change.steps.length && !change.changedOutside && !isCopy;
    if (isComplete && change.status === 'created') return [told];
    const trimmed = { ...told, trimmed: true, versions: null };
    if (isComplete) return [{ ...trimmed, hunks: change.hunks.flatMap((hunk) => withoutContext(hunk, hidden)) }];
    const hunks = edits.flatMap(({ step, edit }) => edit.hunks.map((hunk) => ({ ...hunk, steps: [step] })));
    const decidedBy = change.status === 'deleted' ? change.steps.at(-1) : change.steps[0];
    const status = ifKept(decidedBy) ? change.status : 'modified';
    const counts = countChange(
      edits.map(({ edit }) => edit),
      status === 'created' || status === 'written',
    );
    return [{ ...trimmed, status, basis: 'edits', changedOutside: false, hunks, ...counts }];
  });
}
