import { type Fields, type FileEdit, grouped, pathKey, records, type SessionBuilder, string } from '@vibe-replay/model';
import { patchEdits, type RecordedEdit, replacementEdit, wholeFileEdit } from '../../kit/patch.ts';
import { pathOfUri, resolveIn } from '../../kit/places.ts';
import { rangeEdit } from './ranges.ts';
import { toolOf } from './tools.ts';

/** Without both texts, only the file is known. */
function replacement(args: Fields): RecordedEdit {
  const path = pathOfUri(args.filePath);
  return replacementEdit(path, [args]) ?? rangeEdit(path, []);
}

/** The edits that a call's arguments spell out. The sketch that `insert_edit_into_file` takes names only its file. */
export function editsFromArguments(name: string, args: Fields): RecordedEdit[] {
  const tool = toolOf(name).name;
  const [patch, content] = [string(args.input), string(args.content)];
  if (tool === 'apply_patch' && patch) return patchEdits(patch);
  if (tool === 'create_file' && content !== null) return [wholeFileEdit(pathOfUri(args.filePath), null, content)];
  return records(args.replacements ?? [args])
    .map(replacement)
    .filter(({ edit }) => edit.path);
}

/** Follows the files that a chat read or wrote whole, since its edits do not record what they replaced. */
export class Files {
  private readonly known = new Map<string, string>();
  /** Files that are known from a read, which shows neither their encoding nor their line endings. */
  private readonly onlyRead = new Set<string>();

  constructor(
    private readonly builder: SessionBuilder,
    private readonly project: string | null,
  ) {}

  resolve(uri: unknown): string {
    return resolveIn(this.project, pathOfUri(uri));
  }

  saw(path: string, content: string): void {
    // The editor can add a final newline to what the model wrote.
    if (this.known.get(pathKey(path))?.trimEnd() === content.trimEnd()) return;
    this.known.set(pathKey(path), content);
    this.onlyRead.add(pathKey(path));
  }

  forget(path: string): void {
    this.known.delete(pathKey(path));
    this.onlyRead.delete(pathKey(path));
  }

  /** A call's edits: from its arguments, and for files that those leave open, from the editor's `groups`. */
  editsOf(name: string, args: Fields, groups: Fields[], applied: boolean): FileEdit[] {
    const byFile = grouped(groups, ({ uri }) => pathKey(this.resolve(uri)));
    const asked = editsFromArguments(name, args).filter(({ edit }) => {
      edit.path = this.resolve(edit.path);
      const wasMade = byFile.has(pathKey(edit.path));
      // Some of several replacements can fail while the rest succeed.
      if (args.replacements && groups.length && !wasMade) return false;
      return edit.hunks.length > 0 || !wasMade;
    });
    for (const { edit } of asked) byFile.delete(pathKey(edit.path));
    const ranged = [...byFile.values()].map((own) => {
      const path = this.resolve(own[0].uri);
      const recorded = rangeEdit(path, own);
      const created = toolOf(name).name === 'create_file' && recorded.content.apply?.('');
      return typeof created === 'string' ? wholeFileEdit(path, null, created) : recorded;
    });
    return [...asked, ...ranged].map((recorded) => {
      const settled = applied ? this.follow(recorded) : recorded;
      if (settled === recorded && ranged.includes(recorded) && recorded.edit.action === 'modify')
        this.builder.note('For some edits Copilot Chat recorded only the new text, so what they removed is not shown.');
      return settled.edit;
    });
  }

  private follow(recorded: RecordedEdit): RecordedEdit {
    const { path } = recorded.edit;
    const before = this.known.get(pathKey(path));
    const after = before === undefined ? undefined : recorded.content.apply?.(before);
    const settled = typeof after === 'string' ? wholeFileEdit(path, before, after) : recorded;
    if (this.onlyRead.has(pathKey(path)))
      this.builder.contents.doubt(settled.edit, () => ({ before: true, after: true }));
    if (typeof settled.content.after === 'string') this.known.set(pathKey(path), settled.content.after);
    else this.forget(path);
    this.builder.contents.record(settled.edit, settled.content);
    return settled;
  }
}
