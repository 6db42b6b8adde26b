import { isUtf8 } from 'node:buffer';
import { lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  baseName,
  type Content,
  type Contents,
  type Doubt,
  type Fields,
  type FileEdit,
  fields,
  records,
  replaceText,
  string,
  type ToolCall,
  type ToolOf,
} from '@vibe-replay/model';
import { MAX_LINE_BYTES } from '@vibe-replay/platform';
import { asText } from '../../../kit/values.ts';
import { backupFolderOf } from '../locate.ts';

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

const asRead = (text: string): string => text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');

const hasMixedEndings = (text: string): boolean => text.includes('\r\n') && withCrlf(text) !== text;

const EXACT: Doubt = { before: false, after: false };
const INEXACT: Doubt = { before: true, after: true };

/** How an edit's starting text came to be known. */
interface Start {
  text: Content;
  /** A read shows neither a byte-order mark nor line endings. */
  isRead: boolean;
  usesCrlf: boolean;
}

/** Holds the text that a file's first edit started from against the file's backup. */
function doubtOfBase({ text, isRead, usesCrlf }: Start, bytes: Buffer | undefined): Doubt {
  if (text === null) return EXACT;
  if (!bytes) return isRead ? INEXACT : EXACT;
  if (!isUtf8(bytes)) return { ...INEXACT, bytes };
  const backup = bytes.toString();
  if (text === undefined || text === backup)
    return { before: false, after: hasMixedEndings(backup) || backup.includes('\r\n') !== usesCrlf };
  if (asRead(text) === asRead(backup)) return { ...INEXACT, bytes };
  return isRead ? INEXACT : EXACT;
}

/** What a session's records and backups say about whole files. */
export class FileContents {
  /** The name of each file's first backup, or null for a file that did not exist. */
  private readonly backups = new Map<string, string | null>();
  private readonly lastRead = new Map<string, string>();
  private readonly usesCrlf = new Map<string, boolean>();
  /** Whether the text that each file's last edit left may differ from its bytes. */
  private readonly isInexact = new Map<string, () => boolean>();

  constructor(
    private readonly contents: Contents,
    private readonly transcript: string,
  ) {}

  private backupBytes(path: string): Buffer | undefined {
    const name = this.backups.get(path);
    if (!name) return undefined;
    const file = join(backupFolderOf(this.transcript), baseName(name));
    const stat = lstatSync(file, { throwIfNoEntry: false });
    return stat?.isFile() && stat.size <= MAX_LINE_BYTES ? readFileSync(file) : undefined;
  }

  /** With its byte-order mark and line endings. */
  private backup(path: string): Content {
    return this.backups.get(path) === null ? null : this.backupBytes(path)?.toString();
  }

  /** An edit inherits the doubt of the text that it changes. One that writes the whole file ends it. */
  private addDoubt(edit: FileEdit, start: Start, written: string | null): void {
    const { path } = edit;
    const earlier = this.isInexact.get(path);
    if (earlier) {
      if (written === null) this.contents.doubt(edit, () => (earlier() ? INEXACT : EXACT));
    } else {
      const doubt = this.doubtOfFirst(path, start, written !== null);
      this.contents.doubt(edit, doubt);
      this.isInexact.set(path, () => doubt().after);
    }
    if (written === null) return;
    const isFragile = hasMixedEndings(written) || written.startsWith('\uFEFF');
    this.isInexact.set(path, () => isFragile);
  }

  private doubtOfFirst(path: string, start: Start, isWrite: boolean): () => Doubt {
    let base: Doubt | undefined;
    return () => {
      base ??= doubtOfBase(start, this.backupBytes(path));
      return isWrite ? { ...base, after: false } : base;
    };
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
    if (!call.output || content !== call.output || typeof startLine !== 'number' || typeof numLines !== 'number')
      return;
    const reachesEnd = startLine + numLines - 1 === totalLines;
    if (startLine === 1 && reachesEnd) this.lastRead.set(call.path, call.output);
    const text = reachesEnd ? call.output : `${call.output}\n`;
    this.contents.reads.set(call, { path: call.path, text, startLine, reachesEnd, inexact: true });
  }

  /** A shell command can change any file. */
  forgetReads(): void {
    this.lastRead.clear();
  }

  addEdit({ input, name }: ToolCall, edit: FileEdit, structured: Fields): void {
    const { path } = edit;
    if (/[\\/]\.claude[\\/]plans[\\/][^\\/]+$/.test(path)) this.contents.ignore(path);
    const isNew = edit.action === 'create' || (input.old_string === '' && !structured.originalFile);
    const recorded = string(structured.originalFile ?? structured.originalFileContents);
    const before = isNew ? null : (recorded ?? this.lastRead.get(path));
    const isRead = recorded === null && typeof before === 'string';
    this.lastRead.delete(path);
    if (name === 'NotebookEdit') return;
    // Of two equal texts, the one that the call keeps.
    const after = string(structured.content === input.content ? input.content : (structured.content ?? input.content));
    if (after !== null) {
      this.contents.record(edit, { before, after });
      this.addDoubt(edit, { text: before, isRead, usesCrlf: false }, after);
      this.usesCrlf.set(path, after.includes('\r\n'));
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
    const usesCrlf = !!this.usesCrlf.get(path);
    this.addDoubt(edit, { text: usesCrlf ? withCrlf(before) : before, isRead, usesCrlf }, null);
    if (!usesCrlf) this.contents.record(edit, { before, apply });
    else
      this.contents.record(edit, {
        before: withCrlf(before),
        apply: (text) => withCrlf(apply(text.replaceAll('\r\n', '\n'))),
      });
  }
}
