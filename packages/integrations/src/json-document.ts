import { UserError } from '@vibe-replay/model';
// The package's main file loads its parts in a way that cannot be bundled.
import { type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser/lib/esm/main.js';

export type JsonPath = (string | number)[];

const endOf = (node: Node): number => node.offset + node.length;

/** Of two equal keys the last counts, as it does for the program that reads the file. */
const childOf = (node: Node | undefined, key: string | number): Node | undefined =>
  node?.type === 'object'
    ? node.children?.findLast(({ children }) => children?.[0]?.value === key)?.children?.[1]
    : typeof key === 'number'
      ? node?.children?.[key]
      : undefined;

/**
 * JSON text in which removing what was added gives back the same bytes.
 * The parser's own `modify` does not: it lays out the neighbouring lines afresh.
 */
export class JsonDocument {
  private root: Node;
  private readonly newline: string;
  private readonly indent: string;

  constructor(
    public text: string,
    private readonly name: string,
  ) {
    this.root = this.parse();
    this.newline = text.includes('\r\n') ? '\r\n' : '\n';
    this.indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  }

  private refusal(cause: string): UserError {
    return new UserError(`${this.name} is left as it is: ${cause}.\nCorrect that file and try again.`);
  }

  private parse(): Node {
    const errors: ParseError[] = [];
    const root = parseTree(this.text, errors, { disallowComments: true });
    const [error] = errors;
    if (error) {
      const line = this.text.slice(0, error.offset).split('\n').length;
      const cause = printParseErrorCode(error.error).replace(/\B[A-Z]/g, ' $&');
      throw this.refusal(`it is not valid JSON (${cause.toLowerCase()} on line ${line})`);
    }
    if (root?.type !== 'object') throw this.refusal('it does not hold a JSON object');
    return root;
  }

  private nodeAt(path: JsonPath): Node | undefined {
    return path.reduce<Node | undefined>(childOf, this.root);
  }

  private splice(start: number, end: number, text: string): void {
    this.text = this.text.slice(0, start) + text + this.text.slice(end);
    this.root = this.parse();
  }

  /** A line break, and the indentation of the line on which a node starts. */
  private marginOf({ offset }: Node): string {
    const line = this.text.slice(this.text.lastIndexOf('\n', offset) + 1, offset);
    return this.newline + line.slice(0, line.length - line.trimStart().length);
  }

  private addTo(parent: Node, label: string, value: unknown): void {
    const last = parent.children?.at(-1);
    const margin = last ? this.marginOf(last) : this.marginOf(parent) + this.indent;
    const lines = margin + label + JSON.stringify(value, null, this.indent).replaceAll('\n', margin);
    const at = last ? endOf(last) : parent.offset + 1;
    if (!last) this.splice(at, at, lines + this.marginOf(parent));
    else if (this.text.slice(parent.offset, last.offset).includes('\n')) this.splice(at, at, `,${lines}`);
    else this.splice(at, at, `,${label}${JSON.stringify(value)}`);
  }

  get(path: JsonPath): unknown {
    const node = this.nodeAt(path);
    return node && JSON.parse(this.text.slice(node.offset, endOf(node)));
  }

  /** Replaces a value or adds a property, with any objects above it that are missing. */
  set(path: JsonPath, value: unknown): void {
    const node = this.nodeAt(path);
    if (node) {
      const text = JSON.stringify(value);
      if (text !== JSON.stringify(this.get(path))) this.splice(node.offset, endOf(node), text);
      return;
    }
    const [above, key] = [path.slice(0, -1), String(path.at(-1))];
    const parent = this.nodeAt(above);
    if (!parent) this.set(above, { [key]: value });
    else if (parent.type === 'object') this.addTo(parent, `${JSON.stringify(key)}: `, value);
    else throw this.refusal(`"${above.join('.')}" is not an object`);
  }

  append(path: JsonPath, value: unknown): void {
    const node = this.nodeAt(path);
    if (!node) this.set(path, [value]);
    else if (node.type === 'array') this.addTo(node, '', value);
    else throw this.refusal(`"${path.join('.')}" is not a list`);
  }

  remove(path: JsonPath): void {
    const value = this.nodeAt(path);
    const node = value?.parent?.type === 'property' ? value.parent : value;
    const parent = node?.parent;
    if (!node || !parent?.children) return;
    const index = parent.children.indexOf(node);
    const [previous, next] = [parent.children[index - 1], parent.children[index + 1]];
    const margin = this.marginOf(parent);
    if (previous) this.splice(endOf(previous), endOf(node), '');
    else if (next) this.splice(node.offset, next.offset, '');
    else
      this.splice(parent.offset + 1, endOf(node) + (this.text.startsWith(margin, endOf(node)) ? margin.length : 0), '');
  }
}
