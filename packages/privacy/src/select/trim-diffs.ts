import {
  countLines,
  type FileChange,
  flatten,
  type Hunk,
  pathKey,
  type SessionEvent,
  type ToolOf,
} from '@vibe-replay/model';

type EditCall = ToolOf<'edit'>;

const editCallsIn = (events: SessionEvent[]): EditCall[] =>
  flatten(events).filter((event): event is EditCall => event.type === 'tool' && event.kind === 'edit');

/** The lines that these events wrote, or may have: a command can write a here-document or a quoted text. */
export function linesWrittenBy(events: SessionEvent[]): Set<string> {
  const diffs = editCallsIn(events).flatMap(({ edits }) => edits.flatMap(({ hunks }) => hunks.map(({ diff }) => diff)));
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
  const keptSteps = new Set(flatten(kept).flatMap((event) => (event.type === 'tool' ? [event.step] : [])));
  const calls = new Map(editCallsIn(kept).map((call) => [call.step, call]));
  return changes.flatMap((change): FileChange[] => {
    const steps = change.steps.filter((step) => keptSteps.has(step));
    if (!steps.length) return [];
    const removedAt = change.removedAt && keptSteps.has(change.removedAt) ? change.removedAt : null;
    const isComplete = steps.length === change.steps.length && !change.changedOutside;
    if (isComplete && change.status === 'created') return [{ ...change, removedAt }];
    const trimmed = { ...change, steps, removedAt, trimmed: true, versions: null };
    if (isComplete) return [{ ...trimmed, hunks: change.hunks.flatMap((hunk) => withoutContext(hunk, hidden)) }];
    const hunks = steps.flatMap((step) =>
      (calls.get(step)?.edits ?? [])
        .filter(({ path }) => pathKey(path) === pathKey(change.path))
        .flatMap((edit) => edit.hunks.map((hunk) => ({ ...hunk, steps: [step] }))),
    );
    const decidedBy = change.status === 'deleted' ? change.steps.at(-1) : change.steps[0];
    const status = keptSteps.has(decidedBy ?? '') ? change.status : 'modified';
    return [{ ...trimmed, status, basis: 'edits', changedOutside: false, hunks, ...countLines(hunks) }];
  });
}
