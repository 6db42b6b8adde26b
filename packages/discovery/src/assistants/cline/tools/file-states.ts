import { type Content, type Contents, type FileEdit, fileHunks, pathKey } from '@vibe-replay/model';
import { applyHunks, type RecordedEdit } from '../../../kit/patch.ts';

/** Cline answers an edit with each file as it was saved, after the editor's formatting and the user's changes. */
function savedContent(output: string, path: string, isOnlyFile: boolean): string | undefined {
  const opening = [...output.matchAll(/^<final_file_content path="(.*)">\n/gm)].find(
    ([, named = '']) => isOnlyFile || `/${pathKey(path)}`.toLowerCase().endsWith(`/${named.toLowerCase()}`),
  );
  if (!opening) return undefined;
  const closing = '\n</final_file_content>';
  const start = opening.index + opening[0].length;
  const end = isOnlyFile ? output.lastIndexOf(closing) : output.indexOf(closing, start);
  return end < start ? undefined : output.slice(start, end);
}

function undone(after: string, { hunks }: FileEdit): Content {
  const reversed = hunks.map(({ diff }) => ({
    oldStart: null,
    newStart: null,
    diff: diff.replace(/(?<=^|\n)[-+]/g, (sign) => (sign === '+' ? '-' : '+')),
  }));
  return hunks.length ? applyHunks(after, reversed) : undefined;
}

/** Works out whole files around the edits of one conversation, from its reads and from what was saved. */
export class FileStates {
  private readonly read = new Map<string, string>();
  private readonly edited = new Set<string>();
  /** Files whose text comes from a read, and so may differ from their bytes. */
  private readonly guessed = new Set<string>();

  constructor(private readonly contents: Contents) {}

  addRead(path: string, text: string): void {
    this.read.set(pathKey(path), text);
  }

  /** A command or a sub-agent may have changed any file. */
  forgetReads(): void {
    this.read.clear();
  }

  private baseOf(edit: FileEdit, saved: string | undefined, output: string): Content {
    const isAsAsked = edit.action === 'modify' && !/^The user made|applied the following auto-formatting/.test(output);
    const base = saved !== undefined && isAsAsked ? undone(saved, edit) : undefined;
    const text = this.read.get(pathKey(edit.path));
    // A read does not show how lines end, or whether the last one does.
    if (base !== undefined || text === undefined || saved?.includes('\r')) return base;
    this.guessed.add(pathKey(edit.path));
    return (saved ?? '\n').endsWith('\n') && !text.endsWith('\n') ? `${text}\n` : text;
  }

  addEdit({ edit, content }: RecordedEdit, output: string, isOnlyFile: boolean): void {
    const saved = edit.action === 'delete' ? undefined : savedContent(output, edit.path, isOnlyFile);
    const isFirst = content.before === undefined && !this.edited.has(pathKey(edit.path));
    const before = isFirst ? this.baseOf(edit, saved, output) : content.before;
    const after = saved ?? content.after;
    if (typeof after === 'string' && (before !== undefined || edit.action === 'write')) {
      edit.hunks = fileHunks(before ?? '', after);
      if (typeof before === 'string') edit.action = 'modify';
    }
    if (this.guessed.has(pathKey(edit.path)))
      this.contents.doubt(edit, () => ({ before: true, after: saved === undefined }));
    if (saved !== undefined) this.guessed.delete(pathKey(edit.path));
    this.edited.add(pathKey(edit.path));
    this.contents.record(edit, { ...content, before, after });
  }
}
