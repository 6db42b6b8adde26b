import { linesWith } from '../../changes/code.ts';
import { compareSteps } from '../../session/events.ts';
import type { FileChange, Hunk, Session, SessionEvent } from '../../session/types.ts';
import { isGenerated, projectPath } from '../../text/file-kinds.ts';
import { type Done, doneBy } from './done.ts';
import { editsIn } from './edits.ts';
import { dependenciesIn, isManifest } from './manifests.ts';
import type { Finding } from './rows.ts';

const ADDED = { kind: 'dependency', text: 'Added the dependency', pluralText: 'Added the dependencies' } as const;
const INSTALLED = { kind: 'dependency', text: 'Installed the package', pluralText: 'Installed the packages' } as const;

/** The dependencies on one side of these hunks: `-` before, `+` after. */
const namedIn = (path: string, hunks: Hunk[], side: '-' | '+'): string[] =>
  hunks.flatMap((hunk) => dependenciesIn(path, linesWith(` ${side}`, [hunk])));

function addedByEdits(change: FileChange, live: SessionEvent[]): Finding[] {
  const { path, status, hunks, removedAt, steps } = change;
  // What a `written` file held before is not known.
  if (status === 'written' || removedAt) return [];
  const present = new Set<string>();
  const earlier = new Set<string>();
  for (const hunk of hunks) {
    for (const name of namedIn(path, [hunk], '-')) if (!present.delete(name)) earlier.add(name);
    for (const name of namedIn(path, [hunk], '+')) present.add(name);
  }
  const edits = editsIn(live).filter((edit) => edit.path === path);
  return [...present].flatMap((name) => {
    const names = (each: { hunks: Hunk[] }): boolean => linesWith('+', each.hunks).some((line) => line.includes(name));
    const step = edits.find(names)?.step ?? steps[0];
    return step && !earlier.has(name) ? { ...ADDED, step, name } : [];
  });
}

/** Whether the package was there already, by the command's output or by a manifest that was shown before it. */
function wasThere({ name, step, output }: Done, live: SessionEvent[]): boolean {
  if (
    [`already satisfied: ${name}`, `go: upgraded ${name}`, `go: downgraded ${name}`].some((line) =>
      output.includes(line),
    )
  )
    return true;
  return live.some((event) => {
    if (event.type !== 'tool' || !event.output?.includes(name) || compareSteps(event.step, step) >= 0) return false;
    // `cat package.json` is not known by its path, but no other text looks like it.
    const path = event.kind === 'read' ? event.path : event.kind === 'shell' ? 'package.json' : '';
    return dependenciesIn(
      path,
      event.output.split('\n').filter((line) => line.includes(name)),
    ).includes(name);
  });
}

/** Packages that a package manager or an edit of a manifest added, and that were not taken out again. */
export function addedDependencies({ changes, project }: Session, live: SessionEvent[]): Finding[] {
  const done = live.flatMap(doneBy);
  const isOwn = (path: string | null): boolean => !!path && !isGenerated(path) && !/fixture|testdata/.test(path);
  const byCommands = done.flatMap((each): Finding[] => {
    const wording = each.kind === 'addsPackage' ? ADDED : each.kind === 'installsPackage' ? INSTALLED : null;
    return wording && !wasThere(each, live) ? [{ ...wording, step: each.step, name: each.name }] : [];
  });
  const byEdits = changes
    .filter(({ path }) => isManifest(path) && isOwn(projectPath(path, project)))
    .flatMap((change) => addedByEdits(change, live));
  const found = [...byCommands, ...byEdits].filter(
    ({ name }) =>
      // A package that is removed and added is being reinstalled, and one that is added and removed is gone.
      !done.some((each) => each.kind === 'removesPackage' && each.name === name),
  );
  const best = (name: string | undefined): Finding | undefined =>
    found.find((each) => each.name === name && each.text === ADDED.text) ?? found.find((each) => each.name === name);
  return found.filter((each) => best(each.name) === each);
}
