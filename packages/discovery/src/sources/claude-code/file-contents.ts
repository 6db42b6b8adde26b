import { lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  baseName,
  type Content,
  type Contents,
  type Fields,
  type FileEdit,
  fields,
  records,
  replaceText,
  string,
  type ToolCall,
  type ToolOf,
} from '@vibe-replay/model';
import { MAX_LINE_BYTES } from '../../lines.ts';
import { asText } from '../../values.ts';
import { backupFolderOf } from './locate.ts';

/** Makes an Edit or MultiEdit as the client does. Removing text also removes the line ending after it. */
function replacer(changes: Fields[]): (before: string) => Content {
  return (before) =>
    changes.reduce<Content>((content, { old_string: old, new_string: replacement, replace_all: all }) => {
      if (typeof old !== 'string' || typeof replacement !== 'string') return undefined;
      const withEnding = replacement === '' && !old.endsWith('\n') && content?.includes(`${old}\n`);
      return replaceText(content, withEnding ? `${old}\n` : old, replacement, all === true);
    }, before);
}

const withCrlf = (content: Content): Content => content?.replace(/\r?\n/g, '\r\n') ?? content;

/** What a session's records and backups say about whole files. */
export class FileContents {
  /** The name of each file's first backup, or null for a file that did not exist. */
  private readonly backups = new Map<string, string | null>();
  private readonly lastRead = new Map<string, string>();
  private readonly usesCrlf = new Map<string, boolean>();

  constructor(
    private readonly contents: Contents,
    private readonly transcript: string,
  ) {}

  private backup(path: string): Content {
    const name = this.backups.get(path);
    if (!name) return name;
    const file = join(backupFolderOf(this.transcript), baseName(name));
    const stat = lstatSync(file, { throwIfNoEntry: false });
    // Read as it is, byte-order mark and all: this is the file's exact content.
    return stat?.isFile() && stat.size <= MAX_LINE_BYTES ? readFileSync(file, 'utf8') : undefined;
  }

  /** Takes a `file-history-snapshot` or `file-history-delta`, whose paths are relative to the project where they can be. */
  addBackups(record: Fields, cwd: string | null): void {
    const tracked = record.trackingPath
      ? { [asText(record.trackingPath)]: record.backup }
      : fields(fields(record.snapshot).trackedFileBackups);
    for (const [tracking, backup] of Object.entries(tracked)) {
      const { version, backupFileName } = fields(backup);
      if (version !== 1 || !cwd) continue;
      const path = /^(?:[\\/]|[A-Za-z]:)/.test(tracking)
        ? tracking
        : `${cwd}${cwd.includes('\\') ? '\\' : '/'}${tracking}`;
      if (this.backups.has(path)) continue;
      this.backups.set(path, string(backupFileName));
      this.contents.offerBase(path, () => this.backup(path));
    }
  }

  /** The client makes the model read a file before writing it, so a whole read is often what an edit started from. */
  addRead(call: ToolOf<'read'>, structured: Fields): void {
    const { content, startLine, numLines, totalLines } = fields(structured.file);
    if (call.output && content === call.output && startLine === 1 && numLines === totalLines)
      this.lastRead.set(call.path, call.output);
  }

  /** A shell command can change any file. */
  forgetReads(): void {
    this.lastRead.clear();
  }

  addEdit({ input, name }: ToolCall, edit: FileEdit, structured: Fields): void {
    const { path } = edit;
    if (/[\\/]\.claude[\\/]plans[\\/][^\\/]+$/.test(path)) this.contents.ignore(path);
    const isNew = edit.action === 'create' || (input.old_string === '' && !structured.originalFile);
    const before = isNew
      ? null
      : (string(structured.originalFile ?? structured.originalFileContents) ?? this.lastRead.get(path));
    this.lastRead.delete(path);
    if (name === 'NotebookEdit') return;
    const after = string(structured.content ?? input.content);
    if (after !== null) {
      this.contents.record(edit, { before, after });
      return;
    }
    // The client straightens quotes and lets the user amend an edit, so its own account of one comes first.
    const { oldString = input.old_string, newString = input.new_string } = structured;
    const isAsAsked = oldString === input.old_string && newString === input.new_string;
    const apply = replacer(
      input.edits
        ? records(input.edits)
        : [isAsAsked ? input : { ...input, old_string: oldString, new_string: newString }],
    );
    // It works on a file with CRLF as if it had LF, and records it so.
    if (!this.usesCrlf.has(path)) this.usesCrlf.set(path, !!this.backup(path)?.includes('\r\n'));
    if (!this.usesCrlf.get(path)) this.contents.record(edit, { before, apply });
    else
      this.contents.record(edit, {
        before: withCrlf(before),
        apply: (text) => withCrlf(apply(text.replaceAll('\r\n', '\n'))),
      });
  }
}
