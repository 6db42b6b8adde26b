import {
  appliedEdits,
  type Contents,
  callsByTime,
  changesOf,
  editsIn,
  type FileEdit,
  isScratch,
  pathKey,
  type Session,
  type SessionEvent,
  type ShellCall,
  shellCallOf,
  sortedChanges,
  takeContents,
} from '@vibe-replay/model';
import type { RecordedEdit } from '../../kit/patch.ts';
import type { Script } from '../parse/program.ts';
import { EditFinder, unknownEdit } from './edits.ts';
import { KnownFiles } from './known-files.ts';
import { operationsOf } from './operations.ts';
import { Outcome } from './outcome.ts';
import { mayChangeAny, newInGit, readBy } from './reads.ts';
import { storedContents, withStoredMarks } from './stored.ts';

const INEXACT = { before: false, after: true };

function follow(files: KnownFiles, { path, action }: FileEdit): void {
  if (action === 'delete') files.remove(path);
  else files.add(path, true);
}

/** What is known of a session's files at one point in it. */
interface Scene {
  files: KnownFiles;
  contents: Contents;
  project: string | null;
}

/**
 * The edits that a command line made, in order. `isAll` is false if it may have changed other files too.
 * `namesFiles` is whether it set out to change one, whatever came of that.
 */
function editsOf(
  { programs }: Script,
  call: ShellCall,
  { files, contents, project }: Scene,
): { edits: FileEdit[]; isAll: boolean; namesFiles: boolean } {
  const edits: FileEdit[] = [];
  let isAll = !mayChangeAny(programs, call);
  let outcome: Outcome | undefined;
  programs.forEach((program, index) => {
    const finder = new EditFinder(program, files, project);
    for (const operation of operationsOf(program, programs[index - 1], call.output ?? '')) {
      if (operation.target.value === '/dev/null') continue;
      outcome ??= new Outcome(programs, call);
      const named = [operation.target, ...('sources' in operation ? operation.sources : [])];
      const fate = outcome.of(
        program,
        named.map(({ value }) => value),
      );
      if (fate === 'failed') continue;
      isAll &&=
        fate === 'done' && operation.type !== 'rework' && named.every((word) => !word.isPattern && finder.pathOf(word));
      // What may not have happened changes no file, but leaves one that the session had changed in doubt.
      const inDoubt = ({ edit: { path } }: RecordedEdit): RecordedEdit | [] =>
        files.isChanged(path) ? unknownEdit(path, 'modify', { unconfirmed: true }) : [];
      const found = finder.editsOf(operation);
      for (const { edit, content } of fate === 'done' ? found : found.flatMap(inDoubt)) {
        contents.record(edit, content);
        if (program.dialect === 'powershell' && edit.hunks.length) contents.doubt(edit, () => INEXACT);
        follow(files, edit);
        edits.push(edit);
      }
    }
  });
  return { edits, isAll, namesFiles: !!outcome };
}

/** The client's own record of a file comes before what the command says of it. */
function withRecorded(edits: FileEdit[], recorded: FileEdit[]): FileEdit[] {
  const paths = new Set(recorded.map(({ path }) => pathKey(path)));
  return [...edits.filter(({ path }) => !paths.has(pathKey(path))), ...recorded];
}

/** Notes what a command showed of files: their text, and which of them git calls new. */
function addSightings(
  event: SessionEvent,
  { programs }: Script,
  call: ShellCall,
  { files, contents, project }: Scene,
): void {
  for (const path of newInGit(programs, call)) for (const file of files.takeNew(path)) contents.markNew(file);
  const read =
    event.type === 'tool' &&
    event.kind === 'shell' &&
    readBy(programs, event, (program, word) => new EditFinder(program, files, project).pathOf(word));
  if (!read) return;
  contents.reads.set(event, read);
  files.add(read.path, false);
}

/** Whether a line holds a file's text, even if it was refused or wrote only to a scratch file. */
const holdsText = ({ programs }: Script): boolean =>
  programs.some((program) =>
    operationsOf(program).some(
      ({ type, target }) => /write|append|alter|patch/.test(type) && target.value !== '/dev/null',
    ),
  );

/** Gives a session's shell commands their `edits`, and works out anew the changes on which commands bear. */
export function addShellChanges(session: Session, scripts: Map<SessionEvent, Script>): void {
  const { events, project, changes } = session;
  const recorded = takeContents(events);
  const contents = recorded ?? storedContents(session);
  const scene = { files: new KnownFiles(), contents, project };
  const touched = new Set<string>();
  const harmless = new Set<SessionEvent>();
  for (const event of callsByTime(events)) {
    const script = scripts.get(event);
    const call = script && shellCallOf(event);
    const own = appliedEdits(event);
    if (call) {
      const { edits, isAll, namesFiles } = editsOf(script, call, scene);
      if (!namesFiles) harmless.add(event);
      if (edits.length) Object.assign(event, { edits: withRecorded(edits, own) });
      if (isAll) contents.contained.add(event);
      for (const { path, from = path } of edits) touched.add(pathKey(path)).add(pathKey(from));
      addSightings(event, script, call, scene);
    } else if (script) contents.contained.add(event);
    for (const edit of own) follow(scene.files, edit);
    if (event.type === 'tool' && event.kind === 'read' && event.outcome === 'ok' && event.startLine)
      scene.files.add(event.path, false);
  }
  // A read that a command made, or one that is now known to have outlasted a command, can give a file its base.
  const read = new Set([...contents.reads.values()].map(({ path }) => pathKey(path)));
  for (const { path, basis, status, trimmed } of changes) {
    const mayGain = basis === 'edits' || (recorded && status === 'created');
    if (mayGain && !trimmed && (read.has(pathKey(path)) || contents.isNew(path))) touched.add(pathKey(path));
  }
  if (touched.size) {
    const renewed = changesOf(events, contents, project, touched);
    const others = changes.filter(({ path }) => !touched.has(pathKey(path)));
    session.changes = sortedChanges([...others, ...(recorded ? renewed : withStoredMarks(renewed, session))], project);
  }
  // A session that was stored before shell commands were read still lists its temporary files.
  session.changes = session.changes.filter(({ path }) => !isScratch(path, project));
  for (const [event, script] of scripts) {
    if ('edits' in event || (!harmless.has(event) && holdsText(script)))
      Object.assign(event, { edits: editsIn(event).filter(({ path }) => !isScratch(path, project)) });
  }
}
