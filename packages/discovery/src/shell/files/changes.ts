import {
  appliedEdits,
  byPath,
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
  takeContents,
} from '@vibe-replay/model';
import type { RecordedEdit } from '../../kit/patch.ts';
import type { Script } from '../parse/program.ts';
import { EditFinder, unknownEdit } from './edits.ts';
import { KnownFiles } from './known-files.ts';
import { operationsOf } from './operations.ts';
import { Outcome } from './outcome.ts';
import { storedContents, withStoredMarks } from './stored.ts';

const INEXACT = { before: false, after: true };

function follow(files: KnownFiles, { path, action }: FileEdit): void {
  if (action === 'delete') files.remove(path);
  else files.add(path, true);
}

/** The edits that a command line made, in order. */
function editsOf(
  script: Script,
  call: ShellCall,
  files: KnownFiles,
  contents: Contents,
  project: string | null,
): FileEdit[] {
  const edits: FileEdit[] = [];
  let outcome: Outcome | undefined;
  script.programs.forEach((program, index, programs) => {
    const finder = new EditFinder(program, files, project);
    for (const operation of operationsOf(program, programs[index - 1])) {
      outcome ??= new Outcome(programs, call);
      const named = [operation.target, ...('sources' in operation ? operation.sources : [])];
      const fate = outcome.of(
        program,
        named.map(({ value }) => value),
      );
      if (fate === 'failed') continue;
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
  return edits;
}

/** The client's own record of a file comes before what the command says of it. */
function withRecorded(edits: FileEdit[], recorded: FileEdit[]): FileEdit[] {
  const paths = new Set(recorded.map(({ path }) => pathKey(path)));
  return [...edits.filter(({ path }) => !paths.has(pathKey(path))), ...recorded];
}

/** Gives a session's shell commands their `edits`, and works out anew the changes of the files that those touch. */
export function addShellChanges(session: Session, scripts: Map<SessionEvent, Script>): void {
  const { events, project } = session;
  const recorded = takeContents(events);
  const contents = recorded ?? storedContents(session);
  const files = new KnownFiles();
  const touched = new Set<string>();
  for (const event of callsByTime(events)) {
    const script = scripts.get(event);
    const call = script && shellCallOf(event);
    const own = appliedEdits(event);
    if (call) {
      const edits = withRecorded(editsOf(script, call, files, contents, project), own);
      if (edits.length) Object.assign(event, { edits });
      for (const { path, from = path } of edits) touched.add(pathKey(path)).add(pathKey(from));
    }
    for (const edit of own) follow(files, edit);
    if (event.type === 'tool' && event.kind === 'read' && event.outcome === 'ok' && event.startLine)
      files.add(event.path, false);
  }
  if (touched.size) {
    const renewed = changesOf(events, contents, project, touched);
    const others = session.changes.filter(({ path }) => !touched.has(pathKey(path)));
    session.changes = [...others, ...(recorded ? renewed : withStoredMarks(renewed, session))].sort(byPath);
  }
  for (const [event, { programs }] of scripts) {
    const edits = editsIn(event).filter(({ path }) => !isScratch(path, project));
    // A command that was refused or abandoned still holds a file's text.
    const holdsText = programs.some((program) =>
      operationsOf(program, undefined).some(({ type, target }) => type !== 'folder' && target.value !== '/dev/null'),
    );
    if (holdsText || 'edits' in event) Object.assign(event, { edits });
  }
}
