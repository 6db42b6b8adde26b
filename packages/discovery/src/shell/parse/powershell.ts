import { printedBy } from './bash-words.ts';
import { type Piece, type Token, tokensOf } from './powershell-tokens.ts';
import {
  type Budget,
  enter,
  type Flow,
  type Program,
  programName,
  type Redirect,
  type Script,
  TOP_LEVEL,
  type Word,
} from './program.ts';

const KEYWORD =
  /^(?:if|else|elseif|for|foreach|while|do|switch|try|catch|finally|param|return|throw|exit|break|continue)$/i;
const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t' };

const operatorOf = (token: Token | undefined): string => (token?.type === 'operator' ? token.text : '');

/** The runs of tokens between these operators, each with the operator before it. */
function split(tokens: Token[], operators: string[]): { before: string; tokens: Token[] }[] {
  let part = { before: '', tokens: [] as Token[] };
  const parts = [part];
  for (const token of tokens) {
    const operator = operatorOf(token);
    // A line that ends in a pipe goes on.
    if (operator === '\n' && ['|', '&&', '||', '='].includes(operatorOf(part.tokens.at(-1)))) continue;
    if (operators.includes(operator)) {
      part = { before: operator, tokens: [] };
      parts.push(part);
    } else part.tokens.push(token);
  }
  return parts.filter((each) => each.tokens.length);
}

class PowerShellReader {
  readonly programs: Program[] = [];
  folder: string | null;
  private readonly source: string;
  private readonly budget: Budget;
  private readonly variables = new Map<string, string>();
  private readonly earlierFolders: (string | null)[] = [];
  private env: Record<string, string> = {};

  constructor(source: string, folder: string | null, budget: Budget) {
    this.source = source;
    this.folder = folder;
    this.budget = budget;
  }

  statements(tokens: Token[], flow: Flow): void {
    const statements = split(tokens, [';', '\n']);
    for (const statement of statements) {
      const links = split(statement.tokens, ['&&', '||']);
      const lastOr = links.findLastIndex(({ before }) => before === '||');
      let conditional = flow.conditional;
      links.forEach(({ before, tokens: link }, index) => {
        conditional ||= before === '||';
        const decides = flow.decides && statement === statements.at(-1) && index >= lastOr;
        const surelyRan = flow.surelyRan && (index === 0 || (decides && !conditional));
        this.budget.spend(() => this.statement(link, { ...flow, decides, conditional, surelyRan }));
      });
    }
  }

  private statement(tokens: Token[], flow: Flow): void {
    const [first, sign] = tokens;
    if (!operatorOf(sign).endsWith('=')) {
      this.pipeline(tokens, flow);
      return;
    }
    const name = this.source.slice(first?.start, first?.end).slice(1);
    const value = this.pipeline(tokens.slice(2), { ...flow, piped: true, decides: false });
    if (value !== null && operatorOf(sign) === '=' && !flow.conditional) this.variables.set(name.toLowerCase(), value);
    else this.variables.delete(name.toLowerCase());
    if (/^env:/i.test(name)) this.env = { ...this.env, [name.slice(4)]: value ?? '' };
  }

  /** Gives the pipeline's value, if it is one known string. */
  private pipeline(tokens: Token[], flow: Flow): string | null {
    const stages = split(tokens, ['|']);
    let value: string | null = null;
    for (const stage of stages) {
      const place = stage === stages.at(-1) ? flow : { ...flow, piped: true, decides: false };
      value = this.stage(stage.tokens, place, value === null ? null : `${value}\n`);
    }
    return value;
  }

  private stage(tokens: Token[], flow: Flow, stdin: string | null): string | null {
    const [first] = tokens;
    const opening = first?.type === 'word' ? first.pieces[0] : undefined;
    if (opening?.text.toLowerCase() === 'function') return null;
    const words: Word[] = [];
    const redirects: Redirect[] = [];
    tokens.forEach((token, index) => {
      if (token.type !== 'word') return;
      const word = this.word(token.pieces, flow);
      const before = operatorOf(tokens[index - 1]);
      const stream = before[0] === '*' ? 'both' : /^[2-6]/.test(before) ? 'errors' : 'output';
      if (!before.endsWith('>')) words.push(word);
      else if (word.value !== '$null') redirects.push({ target: word, appends: before.endsWith('>>'), stream });
    });
    const isCall = operatorOf(first) === '&' || opening?.text === '.';
    const isCommand =
      isCall || (opening?.type === 'bare' && /^[\w.\\/~%?]/.test(opening.text) && !/^[\d.]+$/.test(opening.text));
    if (!isCommand) {
      // A value that is redirected is printed first.
      if (redirects.length)
        this.start([{ value: 'Write-Output', literal: true }, ...words], tokens, flow, null, redirects);
      return words.length === 1 && words[0]?.literal ? words[0].value : null;
    }
    if (KEYWORD.test(opening?.text ?? '')) return null;
    const program = this.start(opening?.text === '.' ? words.slice(1) : words, tokens, flow, stdin, redirects);
    return (program && printedBy(program)?.replace(/\n$/, '')) ?? null;
  }

  private start(
    words: Word[],
    tokens: Token[],
    flow: Flow,
    stdin: string | null,
    redirects: Redirect[],
  ): Program | null {
    const [path, ...args] = words;
    if (!path || path.value.startsWith('{')) return null;
    const name = programName(path.value).toLowerCase();
    if (name === 'pop-location' || name === 'popd') {
      this.folder = this.earlierFolders.pop() ?? null;
      return null;
    }
    if (/^(?:cd|chdir|sl|set-location|pushd|push-location)$/.test(name)) {
      const target = args.find(({ value }) => !/^(?:-\w+|\/d)$/.test(value));
      if (name.startsWith('push')) this.earlierFolders.push(this.folder);
      this.folder = target ? enter(this.folder, target) : null;
      return null;
    }
    const program: Program = {
      ...flow,
      name: name === 'echo' ? 'write-output' : name,
      path,
      args,
      text: this.source.slice(tokens[0]?.start, tokens.at(-1)?.end),
      env: this.env,
      folder: this.folder,
      stdin,
      redirects,
      place: 'here',
      wrappers: [],
      dialect: 'powershell',
    };
    this.programs.push(program);
    return program;
  }

  private word(pieces: Piece[], flow: Flow): Word {
    const word: Word = { value: '', literal: true };
    const expand = (typed: string, escaped?: string, braced?: string, plain?: string): string => {
      if (escaped) return ESCAPES[escaped] ?? escaped;
      const value = this.variables.get((braced ?? plain ?? '').toLowerCase());
      if (value === undefined || word.value.length + value.length > this.source.length) word.literal = false;
      return word.literal ? (value ?? typed) : typed;
    };
    for (const piece of pieces) {
      if (piece.type === 'group') {
        const inner = piece.opening === '{' ? { surelyRan: false, conditional: true } : { piped: true };
        if (piece.opening !== '@{') this.statements(piece.tokens, { ...flow, ...inner, decides: false });
        word.literal = false;
      }
      // Outside quotes, `$name.Length` is a property.
      if (piece.type === 'bare' && /^(?:\$\w+[.[]|\[)/.test(piece.text)) word.literal = false;
      if (piece.type === 'bare' && /[*?]/.test(piece.text)) word.isPattern = true;
      const expands = piece.type === 'bare' || piece.type === 'expands';
      word.value += expands
        ? piece.text.replace(/`([\s\S])|\$\{([^}]{1,99})\}|\$(\w+(?::\w+)?|\()/g, expand)
        : piece.text;
    }
    return word;
  }
}

/** The commands of a PowerShell script in its common forms. .NET calls and other expressions are passed over. */
export function readPowerShell(source: string, folder: string | null, budget: Budget): Script {
  const { tokens, complete } = tokensOf(source, budget);
  const reader = new PowerShellReader(source, folder, budget);
  reader.statements(tokens, TOP_LEVEL);
  return { programs: reader.programs, folder: reader.folder, complete };
}
