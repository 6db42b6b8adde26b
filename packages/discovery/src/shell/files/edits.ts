import { baseName, excerptHunks, type FileEdit, isInside, relativePath } from '@vibe-replay/model';
import { deletion, type RecordedEdit, wholeFileEdit } from '../../kit/patch.ts';
import { type Program, resolvePath, type Word } from '../parse/program.ts';
import type { KnownFiles } from './known-files.ts';
import type { Operation } from './operation.ts';

/** Where nothing is the project's own, from its folder. */
const SCRATCH = /^\.?te?mp\/|(?:^|\/)(?:\.git|node_modules)(?:\/|$)/;
/** What programs leave behind, by the names that projects commonly ignore. Among sources, `build` can be code. */
const BY_PRODUCT =
  /(?:^|\/)(?:__pycache__|\.?venv|\.next|\.[\w-]*cache|\.DS_Store|\.coverage|nul)(?:\/|$)|(?<!(?:^|\/)(?:src|app|lib)\/.*)(?:^|\/)(?:\.?te?mp|logs?|dist|build|target|coverage)(?:\/|$)|\.(?:log|out|err|pid|sock|te?mp|bak|backup|orig|rej|swp|pyc|tsbuildinfo|sqlite3?(?:-\w+)?)$/i;

const hasEnding = (path: string): boolean => /.\.\w{1,10}$|^\.env|file$/.test(baseName(path));

const known = ({ edit, content }: RecordedEdit, more: Partial<FileEdit> = {}): RecordedEdit => ({
  edit: { ...edit, knownBy: 'command', ...more },
  content,
});

export const unknownEdit = (path: string, action: FileEdit['action'], more: Partial<FileEdit> = {}): RecordedEdit => ({
  edit: { path, action, hunks: [], knownBy: 'name', ...more },
  content: {},
});

/** Turns one program's operations into edits of particular files, given those that the session knows. */
export class EditFinder {
  constructor(
    private readonly program: Program,
    private readonly files: KnownFiles,
    private readonly project: string | null,
  ) {}

  /** Spelled as the assistant's own tools would. Null where the word or the folder is known only at run time. */
  pathOf({ value, literal }: Word): string | null {
    if (!literal || !value) return null;
    const { project } = this;
    const home = /^(?:\/(?:Users|home)\/[^/]+|\/root|[A-Za-z]:[\\/]Users[\\/][^\\/]+)(?=[\\/]|$)/.exec(
      project ?? '',
    )?.[0];
    let path = resolvePath(this.program.folder, value);
    if (path && home) path = resolvePath(home, path.replace(/^~(?=\/|$)/, '.'));
    return path && project?.includes('\\') && /^(?:[A-Za-z]:|~)/.test(path) ? path.replaceAll('/', '\\') : path;
  }

  /** A pattern stands for the known files that it fits, and a list in braces for each of its names. */
  private pathsOf(word: Word): string[] {
    const path = this.pathOf(word);
    if (!path || !word.isPattern) return path ? [path] : [];
    const [, start, names, end] = /^([^*?[{]*)\{([^*?[{}]*,[^*?[{}]*)\}([^*?[{]*)$/.exec(path) ?? [];
    if (names) return names.split(',').map((name) => `${start}${name}${end}`);
    // In a path such as `app/[id]/page.tsx`, the brackets are most likely meant as they stand.
    return this.files.has(path) ? [path] : this.files.matching(path);
  }

  private isNamed(path: string, names: RegExp): boolean {
    const inProject = this.project && isInside(path, this.project);
    return names.test(inProject ? relativePath(path, this.project) : baseName(path));
  }

  private isByProduct(path: string): boolean {
    return this.isNamed(path, SCRATCH) || this.isNamed(path, BY_PRODUCT);
  }

  private written(path: string, appends: boolean, text: string | null): RecordedEdit[] {
    const isNoise = text === null ? this.isByProduct(path) : this.isNamed(path, SCRATCH);
    if (isNoise && !this.files.isChanged(path)) return [];
    if (text === null) return [unknownEdit(path, appends ? 'modify' : 'write')];
    if (!appends) return [known(wholeFileEdit(path, undefined, text))];
    const edit: FileEdit = { path, action: 'modify', hunks: excerptHunks('', text) };
    return [known({ edit, content: { apply: (before) => before + text } })];
  }

  private removed(path: string, isForced: boolean, isRecursive: boolean): RecordedEdit[] {
    const { files, program } = this;
    if (files.has(path) || files.isFolder(path))
      return isRecursive || files.has(path)
        ? files
            .under(path)
            .filter((file) => files.isChanged(file) || !this.isByProduct(file))
            .map((file) => known(deletion(file)))
        : [];
    const isTracked = program.name === 'git';
    // A name without an ending is likely a folder or a program that was built.
    if (
      files.isRemoved(path) ||
      (!isTracked && (this.isByProduct(path) || ((isForced || isRecursive) && !hasEnding(path))))
    )
      return [];
    return [known(deletion(path), isForced ? { unconfirmed: true } : {})];
  }

  private transferred({ type, target, sources, intoFolder }: Operation & { type: 'move' | 'copy' }): RecordedEdit[] {
    const { files } = this;
    const goal = target.isPattern ? null : this.pathOf(target);
    const paths = sources.flatMap((source) => this.pathsOf(source));
    // A file can be overwritten from a source that is known only at run time.
    if (goal && !paths.length) return files.has(goal) || files.isRemoved(goal) ? [unknownEdit(goal, 'write')] : [];
    const isSurelyFolder =
      intoFolder ||
      sources.length > 1 ||
      sources[0]?.isPattern ||
      /[\\/]\.?$|^\.\.?$/.test(target.value) ||
      (goal && files.isFolder(goal));
    return paths.flatMap((source) => {
      const copiesInside = /\/\.$/.test(sources[0]?.value ?? '');
      const isInto =
        !copiesInside &&
        (isSurelyFolder || (goal && hasEnding(source) && !files.has(goal) && !/\.|file$/.test(baseName(goal))));
      const end = goal && (isInto ? `${goal}/${baseName(source)}` : goal);
      const isFolder = files.isFolder(source) || copiesInside;
      return (isFolder ? files.under(source) : [source]).flatMap((from) => {
        const path = end && this.pathOf({ value: end + from.slice(source.length), literal: true });
        if (path === from) return [];
        const isKept = path && (!this.isByProduct(path) || files.has(from));
        const gone = type === 'move' ? this.removed(from, false, false) : [];
        return [...(isKept ? [unknownEdit(path, 'write', { from })] : []), ...gone];
      });
    });
  }

  editsOf(operation: Operation): RecordedEdit[] {
    if ('sources' in operation) return this.transferred(operation);
    return this.pathsOf(operation.target).flatMap((path) => {
      switch (operation.type) {
        case 'write':
        case 'append':
          return this.written(path, operation.type === 'append', operation.text);
        case 'alter':
          return this.files.isFolder(path) ? [] : unknownEdit(path, 'modify');
        case 'rework':
          return this.files
            .under(path)
            .filter((file) => this.files.isChanged(file) && operation.handles?.(file) !== false)
            .map((file) => unknownEdit(file, 'modify'));
        case 'remove':
          return this.removed(path, operation.isForced, operation.isRecursive);
        case 'patch':
          return known(operation.recorded, { path });
        default:
          this.files.addFolder(path);
          return [];
      }
    });
  }
}
