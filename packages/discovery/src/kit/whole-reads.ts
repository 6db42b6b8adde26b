import { pathKey, type ToolCall, type ToolKind } from '@vibe-replay/model';

const READ_ONLY = new Set<ToolKind>(['read', 'search', 'web', 'todo', 'plan', 'question']);

/** Files that were read whole. Until something may have changed one, that text is what an edit starts from. */
export class WholeReads {
  private readonly texts = new Map<string, string>();

  /** Text with a replacement character is not the file's own. */
  add(path: string, text: string): void {
    if (!text.includes('\uFFFD')) this.texts.set(pathKey(path), text);
  }

  /** The text before an edit, which outdates it. */
  take(path: string): string | undefined {
    const text = this.texts.get(pathKey(path));
    this.texts.delete(pathKey(path));
    return text;
  }

  forget(): void {
    this.texts.clear();
  }

  /** A command, a sub-agent or an unknown tool can change any file. */
  forgetAfter({ kind }: ToolCall): void {
    if (kind !== 'edit' && !READ_ONLY.has(kind)) this.forget();
  }
}
