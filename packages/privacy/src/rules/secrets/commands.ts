import { type Finding, matchAt, secretAt } from '../finding.ts';
import { CLIENTS, type Client, READS_SECRET } from './clients.ts';
import { cookiesIn } from './cookies.ts';
import { kindOfName } from './named/secret-names.ts';
import { LINE_PREFIX, NEXT_LINE, type Piece, QUOTED } from './patterns.ts';
import type { Rule } from './scan/cues.ts';
import { isNoSecret, isNoWord, isSecretLiteral, isVariableName, isWords } from './values.ts';

const RULE = 'Command-line secret';

/** The programs that can start a command with a secret. */
const PROGRAMS = new Set([...CLIENTS.keys(), 'echo', 'printf']);
/** A word that is followed by more of a shell line or of an argument array. */
const FIRST_WORD = /\b[\w-]{2,30}(?=(?:\.exe)?(?: |["'], ?["'[\n]|["'],\s*"))/y;
/** A long flag that has one of these can be any program's. */
const FLAG_WORDS = ['pass', 'pwd', 'secret', 'token', 'key', 'auth'];
const IN_FLAG = new RegExp(String.raw`(?=${FLAG_WORDS.join('|')})(?<=(--[\w-]{0,30}))`, 'y');
/** Space, and line ends that a shell, PowerShell or cmd continues. */
const SPACE = new RegExp(String.raw`(?:[ \t]|[\\^\x60]\r?\n${LINE_PREFIX.replace('[+-](?!-)', '[+-](?= )')})+`, 'y');
/** The same between the items of an array, in JSON or in code. */
const COMMA = new RegExp(String.raw`,(?:[ \t]|${NEXT_LINE})*(?:"?args"?: ?)?\[?(?:[ \t]|${NEXT_LINE})*`, 'y');
const BARE = /(?:[^\s"'`|;&<>\\]|\\[^\snrt"])+|\|(?!\|)|<<</y;

interface Word extends Piece {
  /** The quoted part that is joined to it, as in `-p'…'`. */
  joined?: Piece;
}

/** The words of a pipeline, up to its end. */
function wordsFrom(text: string, start: number): { words: Word[]; end: number } {
  const words: Word[] = [];
  let inArray = false;
  let end = start;
  for (;;) {
    const bare = matchAt(text, end, BARE)?.[0] ?? '';
    const word: Word = { text: bare, start: end };
    end += bare.length;
    const opensQuote = !bare || /^-\w\w?$|[=:]$|^<<<$/.test(bare);
    const [whole, quote = '', literal] =
      (opensQuote && text[end] !== '`' && !/^["'],/.test(text.slice(end, end + 2)) && matchAt(text, end, QUOTED)) || [];
    const quoted = literal === undefined ? undefined : { text: literal, start: end + quote.length };
    end += whole?.length ?? 0;
    if (bare) words.push(quoted ? { ...word, joined: quoted } : word);
    else if (quoted) words.push(quoted);
    else break;
    if (words.length === 1 && /^["'],/.test(text.slice(end, end + 2))) {
      inArray = true;
      end++;
    }
    const gap = matchAt(text, end, inArray ? COMMA : SPACE)?.[0].length ?? 0;
    if (!gap && bare !== '|' && text[end] !== '|') break;
    end += gap;
    // A variable in an array is code.
    if (inArray && !/["']/.test(text[end] ?? '')) {
      const skipped = matchAt(text, end, /[\w.]{1,60}(?=,)/y)?.[0];
      if (!skipped) break;
      words.push({ text: '$variable', start: end });
      end += skipped.length + (matchAt(text, end + skipped.length, COMMA)?.[0].length ?? 0);
    }
  }
  return { words, end };
}

const from = (word: Word, offset: number): Piece =>
  offset >= word.text.length && word.joined
    ? word.joined
    : { text: word.text.slice(offset), start: word.start + offset };

/** The value of one of these flags: `-p…`, `-p …`, `--user=…`, or `-su …` with other letters before it. */
function flagValue(flags: string[] | undefined, word: Word, next?: Word): Piece | undefined {
  for (const flag of flags ?? []) {
    const isShort = flag.length === 2;
    const isLastOfSeveral = isShort && /^-[sSkLvfiqrxjc]{1,4}.$/.test(word.text) && word.text.endsWith(flag.slice(1));
    if ((word.text === flag || isLastOfSeveral) && !word.joined) return next?.text.startsWith('-') ? undefined : next;
    if (word.text.startsWith(`${flag}=`)) return from(word, flag.length + 1);
    if (flag.length <= 3 && !/^-pass|^-key/.test(word.text) && word.text.startsWith(flag))
      return from(word, flag.length);
  }
}

/** The password of `user:password`. */
function passwordOf(login: Piece | undefined): Piece | undefined {
  const at = login?.text.search(/[:%,]/) ?? -1;
  if (!login || at < 0) return;
  // Some services take a key as the user, with no password.
  return at === login.text.length - 1 && at >= 16 ? { ...login, text: login.text.slice(0, at) } : from(login, at + 1);
}

/** A rule that looks at the words so far needs no more than these. */
const MOST_LEADING_WORDS = 12;
const lineOf = (words: Word[]): string => words.map(({ text }) => text.replace(/\s/g, '_')).join(' ');

function* secretsOfClient(client: Client, words: Word[]): Generator<Piece | undefined> {
  const isActive = !client.after || words.some(({ text }) => client.after?.test(text));
  const isSet = client.sets && words.some(({ text }) => /^(?:\w+:)?(?:set|setx|config|add|SET)$/.test(text));
  const takesFlags =
    isActive && (client.flags || client.joined || client.logins || words.some(({ text }) => text === '--value'));
  if (!takesFlags && !isSet && !client.argument) return;
  const holdsSecret = words.some(({ text }) => text === 'SecureString' || text === '--secret');
  for (const [index, word] of words.entries()) {
    const next = words[index + 1];
    if (takesFlags && /^[-/]/.test(word.text)) {
      yield flagValue(client.flags, word, next) ?? flagValue(client.joined, word);
      const login = flagValue(client.logins, word, next);
      yield passwordOf(
        login?.text.endsWith(':') && next?.joined
          ? { text: `:${next.joined.text}`, start: next.joined.start - 1 }
          : login,
      );
      const cookies = flagValue(client.cookies, word, next);
      if (cookies) yield* cookiesIn(cookies);
      if (word.text === '--value' && (holdsSecret || words.some(({ text }) => /^[\w/]/.test(text) && kindOfName(text))))
        yield next;
    }
    if (!next || next.text.startsWith('-')) continue;
    if (
      isSet &&
      !word.text.startsWith('-') &&
      !/[\s=]/.test(word.text) &&
      !/^(?:set|add|get|list)$/.test(next.text) &&
      word.text !== 'secret' &&
      word.text !== 'secrets'
    ) {
      if (isSecretLiteral(word.text, next.text) && (isNoWord(next.text) || index === words.length - 2)) yield next;
    }
    if (
      index < MOST_LEADING_WORDS &&
      client.argument?.test(lineOf(words.slice(0, index + 1))) &&
      !/^\/|^\w+=./.test(next.text)
    ) {
      // These programs' names are words too, so a sentence can look like their command.
      if (isNoWord(next.text) || index === words.length - 2 || words[index + 2]?.text.startsWith('-')) yield next;
    }
  }
}

/** Flags that any program may have: `--db-password …`, and OpenSSL's `pass:…`. */
function* secretsOfFlags(words: Word[]): Generator<Piece | undefined> {
  for (const [index, word] of words.entries()) {
    const next = words[index + 1];
    if (!next || !word.text.startsWith('-') || next.text.startsWith('-')) continue;
    if (next.text.startsWith('pass:')) yield from(next, 'pass:'.length);
    else if (
      /^--?[\w-]{3,}$/.test(word.text) &&
      !/-(?:ask|prompt|with|no)-|^--secret$/.test(word.text) &&
      isSecretLiteral(word.text, next.text)
    ) {
      const following = words[index + 2]?.text ?? '-';
      const isPlainPassword =
        kindOfName(word.text) === 'password' &&
        following.startsWith('-') &&
        !/^[A-Z]+$|^(?:flag|option|argument)s?\W?$|\W$/.test(next.text);
      if (!isWords(next.text) || isPlainPassword) yield next;
    }
  }
}

/** What `echo` or `printf` prints, a line at a time. */
function printed(words: Word[]): Piece[] {
  const word = /^(?:echo|printf)$/.test(words[0]?.text ?? '') && words.length > 1 && words.at(-1);
  return word
    ? [...word.text.matchAll(/(?:[^\\]|\\[^n])+/g)].map((line) =>
        from({ text: line[0], start: word.start + line.index }, Number(word.text[line.index - 1] === '\\')),
      )
    : [];
}

function* secretsOfPipeline(words: Word[]): Generator<Piece | undefined> {
  const commands: Word[][] = [[]];
  for (const word of words) {
    if (word.text === '|') commands.push([]);
    else commands.at(-1)?.push(word);
  }
  for (const [position, command] of commands.entries()) {
    yield* secretsOfFlags(command);
    const hereString = command.findIndex(({ text }) => text === '<<<');
    const input =
      hereString < 0 ? printed(commands[position - 1] ?? []) : command.slice(hereString + 1, hereString + 2);
    let reads = input.length > 0 && READS_SECRET.test(lineOf(command));
    // One program can run another: `docker exec db mysql …`. A name can also be a mere argument: `-h mysql`.
    const starts = command.flatMap(({ text }, index) =>
      CLIENTS.has(programOf(text)) && !/^--?(?:[hudU]|host|name|user)$/.test(command[index - 1]?.text ?? '')
        ? [index]
        : [],
    );
    for (const [count, start] of starts.entries()) {
      const part = command.slice(start, starts[count + 1]);
      const client = CLIENTS.get(programOf(part[0]?.text ?? '')) ?? {};
      const isWrapper = part[0]?.text === 'sshpass';
      yield* secretsOfClient(client, isWrapper ? part.slice(0, part[1]?.text === '-p' ? 3 : 2) : part);
      reads ||= input.length > 0 && !!client.reads?.test(lineOf(part));
    }
    if (!reads) continue;
    for (const piece of input) yield command.some(({ text }) => text === 'chpasswd') ? passwordOf(piece) : piece;
  }
}

const programOf = (word: string): string => word.slice(word.lastIndexOf('/') + 1).replace(/\.exe$/, '');

/** Where the command starts whose program, or part of whose flag, stands at `place`. */
function commandAround(text: string, place: number): number | undefined {
  const flag = matchAt(text, place, IN_FLAG)?.[1];
  if (!flag && !PROGRAMS.has(matchAt(text, place, FIRST_WORD)?.[0] ?? '')) return;
  const start = place - (flag?.length ?? 0);
  return /[-.$]/.test(text[start - 1] ?? '') ? undefined : start;
}

/** Credentials on a command line, in a pipe, or in an array of arguments. */
function findInCommands(text: string, found: Finding[], places: number[], offset = 0): void {
  let readTo = 0;
  for (let next = 0; next < places.length; next++) {
    const place = places[next] ?? 0;
    const start = place < readTo ? undefined : commandAround(text, place);
    if (start === undefined) continue;
    const { words, end } = wordsFrom(text, start);
    readTo = end;
    for (const piece of secretsOfPipeline(words)) {
      const value = piece?.text.replace(/^([^(]*)\)$/, '$1');
      if (
        !piece ||
        !value ||
        value.length < 3 ||
        /^\d+:\d+$|^[$@]\w+$(?<!\d\w*)/.test(value) ||
        isNoSecret(value) ||
        isVariableName(value)
      )
        continue;
      found.push(secretAt(offset + piece.start, value.length, RULE));
    }
    // A quoted word can be a command of its own: `ssh host "mysql …"`.
    for (const word of words) {
      const inner = word.joined ?? word;
      if (!inner.text.includes(' ')) continue;
      const within: number[] = [];
      while ((places[next + 1] ?? Number.POSITIVE_INFINITY) < inner.start + inner.text.length) {
        const column = (places[++next] ?? 0) - inner.start;
        if (column >= 0) within.push(column);
      }
      findInCommands(inner.text, found, within, offset + inner.start);
    }
  }
}

export const IN_COMMANDS: Rule = { cues: [...PROGRAMS, ...FLAG_WORDS], find: findInCommands };
