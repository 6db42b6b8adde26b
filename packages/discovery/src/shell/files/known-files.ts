import { escapeRegExp, pathKey } from '@vibe-replay/model';

const parentOf = (key: string): string => key.slice(0, Math.max(0, key.lastIndexOf('/')));

/** A pattern with more stars than this could take very long to match. */
const MOST_STARS = 4;

function globOf(pattern: string): RegExp | null {
  if (pattern.split(/\*+/).length > MOST_STARS + 1 || pattern.includes('[')) return null;
  const source = pattern.replace(/\*\*\/|\*+|\?|\{[^{}]*\}|[^*?{]+|\{/g, (part, index: number) => {
    if (part === '**/') return '(?:.*/)?';
    if (part[0] === '*') return pattern[index - 1] === '/' ? '(?!\\.)[^/]*' : '[^/]*';
    if (part === '?') return '[^/]';
    return part.endsWith('}') && part[0] === '{'
      ? `(?:${escapeRegExp(part.slice(1, -1)).replaceAll(',', '|')})`
      : escapeRegExp(part);
  });
  return new RegExp(`^${source}$`);
}

/** The files that a session has edited or read so far and that still exist, by folder, so that a look-up is quick. */
export class KnownFiles {
  private readonly files = new Map<string, { path: string; isChanged: boolean; wasThere: boolean }>();
  private readonly children = new Map<string, Set<string>>();
  private readonly removed = new Set<string>();
  /** The files and folders that git has called new. */
  private readonly untracked = new Set<string>();

  private link(key: string): void {
    for (let child = key; child; child = parentOf(child)) {
      const siblings = this.children.get(parentOf(child)) ?? new Set();
      if (siblings.has(child)) return;
      this.children.set(parentOf(child), siblings.add(child));
    }
  }

  add(path: string, isChanged: boolean): void {
    const key = pathKey(path);
    const wasThere = this.files.get(key)?.wasThere ?? (!isChanged || this.isUntracked(key));
    this.files.set(key, { path, wasThere, isChanged: isChanged || this.isChanged(path) });
    this.removed.delete(key);
    this.link(key);
  }

  private isUntracked(key: string): boolean {
    for (let path = key; path; path = parentOf(path)) if (this.untracked.has(path)) return true;
    return false;
  }

  /** Takes git's word that a file or folder is new. Gives the files there of which nothing was seen before their first edit. */
  takeNew(path: string): string[] {
    if (this.untracked.has(pathKey(path))) return [];
    this.untracked.add(pathKey(path));
    return this.under(path).filter((file) => !this.files.get(pathKey(file))?.wasThere);
  }

  addFolder(path: string): void {
    const key = pathKey(path);
    if (!this.children.has(key)) this.children.set(key, new Set());
    this.link(key);
  }

  remove(path: string): void {
    const key = pathKey(path);
    this.files.delete(key);
    this.removed.add(key);
    this.children.get(parentOf(key))?.delete(key);
    this.children.delete(key);
  }

  has(path: string): boolean {
    return this.files.has(pathKey(path));
  }

  isChanged(path: string): boolean {
    return !!this.files.get(pathKey(path))?.isChanged;
  }

  isRemoved(path: string): boolean {
    return this.removed.has(pathKey(path));
  }

  isFolder(path: string): boolean {
    return this.children.has(pathKey(path));
  }

  /** The file at a path, or those below it. */
  under(path: string): string[] {
    const key = pathKey(path);
    const file = this.files.get(key);
    return file ? [file.path] : [...(this.children.get(key) ?? [])].flatMap((child) => this.under(child));
  }

  /** The files and folders that a pattern fits. */
  matching(pattern: string): string[] {
    const key = pathKey(pattern);
    const glob = globOf(key);
    const folder = parentOf(key.slice(0, key.search(/[*?{]|$/)));
    const depth = key.includes('**') ? Number.POSITIVE_INFINITY : key.slice(folder.length + 1).split('/').length;
    const found: string[] = [];
    const search = (parent: string, levels: number): void => {
      for (const child of this.children.get(parent) ?? []) {
        if (glob?.test(child)) found.push(this.files.get(child)?.path ?? child);
        if (levels > 1) search(child, levels - 1);
      }
    };
    search(folder, depth);
    return found;
  }
}
