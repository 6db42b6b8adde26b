import {
  type AndOr,
  type Assignment,
  type Command,
  type For,
  type ParsedScript,
  type Pipeline,
  parse,
  type Redirection,
  type Statement,
  type SyntaxNode,
} from 'unbash';
import { type Expander, hereDocumentOf, printedBy, wordOf, wordsOf } from './bash-words.ts';
import {
  type Budget,
  enter,
  type Flow,
  literal,
  type Program,
  programName,
  type Redirect,
  type Script,
  TOP_LEVEL,
  type Word,
} from './program.ts';

/** What a subshell copies, and cannot change for its parent. */
interface State {
  folder: string | null;
  earlierFolders: (string | null)[];
  variables: Map<string, string>;
  exported: Record<string, string>;
  exitsOnError: boolean;
  pipesFail: boolean;
}

interface Context extends Flow {
  stdin: string | null;
  redirects: Redirect[];
  /** Whether `set -e` makes a failure here the call's. */
  mayExit: boolean;
}

const MOST_ROUNDS = 30;
const HIDDEN = { decides: false, mayExit: false };
const BRANCH = { surelyRan: false, conditional: true };

/** `exit` or `exit 1`, alone or at the end of a group. */
const FAILING_EXIT = /(?:^|[;\s])exit(?: [1-9$]\S*?)?[;\s}]*$/;

class BashReader {
  readonly programs: Program[] = [];
  complete = true;
  state: State;
  private source: string;
  private readonly budget: Budget;
  private readonly functions = new Map<string, SyntaxNode>();
  private mayHaveExited = false;

  constructor(source: string, folder: string | null, budget: Budget) {
    this.source = source;
    this.budget = budget;
    this.state = {
      folder,
      earlierFolders: [],
      variables: new Map(),
      exported: {},
      exitsOnError: false,
      pipesFail: false,
    };
  }

  script(script: ParsedScript, context: Context): void {
    const outer = this.source;
    this.source = script.source ?? outer;
    if (script.errors?.length) this.complete = false;
    this.list(script.commands, context);
    this.source = outer;
  }

  private list(statements: readonly Statement[], context: Context): void {
    statements.forEach(({ command, background }, index) => {
      const decides = index === statements.length - 1 ? context.decides : this.state.exitsOnError && context.mayExit;
      if (background) this.inSubshell(() => this.visit(command, { ...context, ...HIDDEN }));
      else this.visit(command, { ...context, decides });
    });
  }

  private inSubshell(read: () => void): void {
    const outer = this.state;
    this.state = { ...outer, earlierFolders: [...outer.earlierFolders], variables: new Map(outer.variables) };
    read();
    this.state = outer;
  }

  /** After a branch, whatever it changed is no longer known. */
  private inBranch(node: SyntaxNode, context: Context): void {
    const before = this.state;
    this.inSubshell(() => {
      this.visit(node, { ...context, ...BRANCH });
      if (this.state.folder !== before.folder) before.folder = null;
      for (const [name, value] of before.variables)
        if (this.state.variables.get(name) !== value) before.variables.delete(name);
    });
  }

  private visit(node: SyntaxNode, context: Context): void {
    this.budget.spend(() => this.read(node, context));
  }

  private read(node: SyntaxNode, context: Context): void {
    if (node.type === 'Command') this.command(node, context);
    else if (node.type === 'AndOr') this.andOr(node, context);
    else if (node.type === 'Pipeline') this.pipeline(node, context);
    else if (node.type === 'CompoundList') this.list(node.commands, context);
    else if (node.type === 'BraceGroup') this.visit(node.body, context);
    else if (node.type === 'Subshell') this.inSubshell(() => this.visit(node.body, context));
    else if (node.type === 'Function') this.functions.set(node.name.value, node.body);
    else if (node.type === 'For') this.loop(node, context);
    else if (node.type === 'Case') for (const item of node.items) this.inBranch(item.body, context);
    else if (node.type === 'Redirected') this.visit(node.command, this.redirected(node.redirects, context));
    else if (node.type === 'If' || node.type === 'Elif') {
      this.visit(node.clause, { ...context, ...HIDDEN });
      const others = node.type === 'If' ? [...node.elif, node.else ?? []].flat() : [];
      for (const branch of [node.then, ...others]) this.inBranch(branch, context);
    } else if ('body' in node && typeof node.body === 'object') {
      if ('clause' in node) this.visit(node.clause, { ...context, ...HIDDEN });
      this.inBranch(node.body, { ...context, decides: false });
    }
  }

  private andOr({ commands, operators }: AndOr, context: Context): void {
    const last = commands.at(-1);
    // In `a || exit 1`, going on means that `a` succeeded.
    const guards = operators.at(-1) === '||' && FAILING_EXIT.test(this.source.slice(last?.pos, last?.end).slice(-50));
    const lastOr = (guards ? operators.slice(0, -1) : operators).lastIndexOf('||');
    const firstOr = operators.indexOf('||');
    // `set -e` passes over every failure in such a list but the last command's.
    const isFinal = !this.state.exitsOnError || !this.source.slice(last?.end).trim();
    commands.forEach((command, index) => {
      const counts = guards ? context.mayExit : context.decides && (isFinal || command === last);
      const decides = counts && index > lastOr;
      // A test before `&&` is an `if`.
      const followsTest = commands.slice(0, Math.min(index, 5)).some((each) => this.isTest(each));
      const conditional = context.conditional || (firstOr >= 0 && index > firstOr) || (followsTest && !decides);
      const surelyRan = context.surelyRan && (index === 0 || (decides && !conditional));
      const inner = { ...context, decides, conditional, surelyRan, mayExit: context.mayExit && command === last };
      if (conditional && !context.conditional) this.inBranch(command, inner);
      else this.visit(command, inner);
    });
  }

  private isTest(node: SyntaxNode): boolean {
    return /^(?:\[|test |command -v |which |grep -q)/.test(this.source.slice(node.pos, node.pos + 12));
  }

  private pipeline({ commands, prefixes }: Pipeline, outer: Context): void {
    const context = prefixes.some(({ type }) => type === 'Negation') ? { ...outer, ...HIDDEN } : outer;
    let stdin = context.stdin;
    commands.forEach((command, index) => {
      const hidden = !this.state.pipesFail && HIDDEN;
      const place = index === commands.length - 1 ? context : { ...context, ...hidden, piped: true, redirects: [] };
      this.inSubshell(() => this.visit(command, { ...place, stdin }));
      const printer = command.type === 'Command' ? this.programs.at(-1) : undefined;
      stdin = printer?.redirects.every(({ stream }) => stream === 'errors') ? printedBy(printer) : null;
    });
  }

  private loop({ name, wordlist, body }: For, context: Context): void {
    const words = wordlist?.flatMap((word) => wordsOf(word, this.expander(context))) ?? [];
    const isKnown =
      words.length && words.length <= MOST_ROUNDS && words.every((word) => word.literal && !word.isPattern);
    const decides = this.state.exitsOnError && context.mayExit;
    this.state.variables.delete(name.value);
    if (!isKnown) this.inBranch(body, { ...context, decides });
    for (const { value } of isKnown ? words : []) {
      this.state.variables.set(name.value, value);
      this.visit(body, { ...context, decides });
    }
  }

  private expander(context: Context): Expander {
    return {
      variable: (name) => {
        const builtIn = name === 'PWD' ? this.state.folder : name === 'HOME' ? '~' : null;
        return this.state.variables.get(name) ?? builtIn ?? undefined;
      },
      substitute: (script) => {
        const start = this.programs.length;
        const captured = { ...context, ...HIDDEN, piped: true, stdin: null, redirects: [] };
        if (script) this.inSubshell(() => this.budget.spend(() => this.script(script, captured)));
        const [only, second] = this.programs.slice(start, start + 2);
        if (!only || second || only.redirects.length) return undefined;
        const printed = only.name === 'pwd' ? only.folder : printedBy(only);
        // `$(cat <<EOF)` is only a way to quote.
        if (printed !== null) this.programs.pop();
        return printed ?? undefined;
      },
    };
  }

  private redirected(redirections: readonly Redirection[], context: Context): Context {
    const shell = this.expander(context);
    let { stdin, redirects } = context;
    for (const each of redirections) {
      if (each.type === 'HereDoc') stdin = hereDocumentOf(each, shell);
      else if (each.target) {
        const target = wordOf(each.target, shell);
        if (each.type === 'HereString') stdin = target.literal ? `${target.value}\n` : null;
        else if (each.operator.startsWith('<')) stdin = null;
        else if (each.operator !== '>&' || !/^(?:\d+|-)$/.test(target.value)) {
          const descriptor = each.descriptor?.type === 'FileDescriptor' ? each.descriptor.value : 1;
          const stream = each.operator.includes('&') ? 'both' : descriptor === 1 ? 'output' : 'errors';
          const others = redirects.filter((earlier) => earlier.stream !== stream);
          redirects = [...others, { target, appends: each.operator.endsWith('>>'), stream }];
        }
      }
    }
    return { ...context, stdin, redirects };
  }

  private assignedBy({ value, append, index, text }: Assignment, shell: Expander): Word {
    if (value.type !== 'Word') return { value: text, literal: false };
    const word = wordOf(value, shell);
    return { value: word.value, literal: word.literal && !append && !index };
  }

  private command(node: Command, outer: Context): void {
    const shell = this.expander(outer);
    const env = { ...this.state.exported };
    const declares = !node.name || /^(?:export|local|declare|readonly)$/.test(node.name.value);
    const words = node.name ? wordsOf(node.name, shell) : [];
    for (const part of [...node.prefix, ...node.args]) {
      if (part.type === 'Word') words.push(...wordsOf(part, shell));
      if (part.type !== 'Assignment') continue;
      const assigned = this.assignedBy(part, shell);
      env[part.name] = assigned.value;
      if (declares && assigned.literal) this.state.variables.set(part.name, assigned.value);
      else if (declares) this.state.variables.delete(part.name);
    }
    if (node.name?.value === 'export') this.state.exported = env;
    const context = this.redirected(node.redirects, outer);
    const [path = literal(''), ...args] = words;
    const body = this.functions.get(path.value);
    if (body) this.visit(body, context);
    else if (declares ? !node.name && node.redirects.length : !this.builtIn(path.value, args)) {
      const { surelyRan, conditional, decides, piped, stdin, redirects } = context;
      this.programs.push({
        name: programName(path.value),
        path,
        args,
        text: this.source.slice(node.pos, node.end),
        env,
        folder: this.state.folder,
        stdin,
        redirects,
        place: 'here',
        wrappers: [],
        dialect: 'bash',
        surelyRan: surelyRan && !this.mayHaveExited,
        conditional: conditional || this.mayHaveExited,
        decides,
        piped,
      });
    }
  }

  /** Follows a command that only changes the shell itself. False for any other. */
  private builtIn(name: string, args: Word[]): boolean {
    const { state } = this;
    const values = args.map(({ value }) => value);
    if (name === 'cd' || name === 'pushd') {
      const target = args.find(({ value }) => !/^-./.test(value)) ?? literal('~');
      const next = target.value === '-' ? (state.earlierFolders.pop() ?? null) : enter(state.folder, target);
      state.earlierFolders.push(state.folder);
      state.folder = next;
    } else if (name === 'popd') state.folder = state.earlierFolders.pop() ?? null;
    else if (name === 'set') {
      const sign = values.find((value) => /^[-+][a-z]*e/.test(value))?.[0];
      if (sign) state.exitsOnError = sign === '-';
      if (values.includes('pipefail')) state.pipesFail = !values.includes('+o');
    } else if (name === 'read' || name === 'unset') for (const value of values) state.variables.delete(value);
    else if (name === 'exit') this.mayHaveExited ||= values[0] === '0';
    else return false;
    return true;
  }
}

/** The simple commands of a Bash, sh or zsh script, in the order in which they start. */
export function readBash(source: string, folder: string | null, budget: Budget): Script {
  const reader = new BashReader(source, folder, budget);
  reader.script(parse(source), { ...TOP_LEVEL, stdin: null, redirects: [], mayExit: true });
  return { programs: reader.programs, folder: reader.state.folder, complete: reader.complete };
}
