import type { Command, FileChange, Hunk, Json, ToolCall } from '@vibe-replay/model';
import { editsIn } from '@vibe-replay/model';
import { type Finding, isGibberish, secretAt, startsWord } from '../finding.ts';
import { findSecrets } from './all-rules.ts';
import { kindOfName } from './named/secret-names.ts';
import { PREFIX_OF_LINE } from './patterns.ts';
import { isNoSecret, isNoWord, isSecretLiteral, mayBeSpread } from './values.ts';

/** A part of a session whose fields explain each other. */
export type Holder = ToolCall | Command | FileChange;

/** A secret that is known only from another field of its holder. */
export interface Held {
  value: string;
  rule: string;
  spreads: boolean;
}

const KEY_FILE =
  /\.(?:key|token|secret|pass|password|pwd|p8|jwt)$|(?:^|\/)(?:id_(?:rsa|dsa|ecdsa|ed25519)\w*|ssh_host_\w+_key|\.?vault[_-]pass\w*(?:\.txt)?|\.erlang\.cookie|keyfile)$|(?:^|\/)\.?secrets\/[\w/-]+(?:\.txt)?$/i;

/** `master.key`, `/run/secrets/db`, `.vault-token`, `api_key.txt`. */
function isKeyFile(path: string): boolean {
  const slashed = path.replace(/\\/g, '/');
  const name = /(?:^|\/)\.?([\w-]+)(?:\.txt)?$/.exec(slashed)?.[1];
  return KEY_FILE.test(slashed) || (!!name && name !== 'passwd' && !!kindOfName(name));
}

/** Commands that print a secret and nothing else. */
const PRINTS_SECRET = new RegExp(
  [
    String.raw`\b(?:gh|glab|fly|flyctl|heroku) auth[ :]token|print-(?:access|identity)-token|get-login-password|\boc whoami -t`,
    String.raw`\bkubectl\b.* (?:create token|get secrets? .*(?:jsonpath|template))|\bgcloud secrets versions access`,
    String.raw`\bop read |\bpass show |\bbw get password|\bsecret-tool lookup|find-\w+-password .*-w|\bwg gen(?:key|psk)|\brails secret\b`,
    String.raw`\bvault (?:kv get|read) .*-field|\bvault print token|\bdoppler secrets get .*--plain|\bopenssl rand -(?:hex|base64)`,
    `--query[ =]["']?(?:SecretString|accessToken)|get-parameter .*--with-decryption|keyvault secret show`,
  ].join('|'),
);
const PRINTS_VALUE = /\b(?:printenv |echo (?:-n )?"?\$\{?|config(?::| )get |configure get |output -raw )([\w./:-]+)/g;
const PRINTS_FILE = /(?:^|[\s;&("'])(?:cat|head|tail|less|type|Get-Content|bat) ([^|;&>\n]+)/g;
const WRITES_FILE =
  /\b(?:echo|printf)(?: -n| ["']%s(?:\\n)?["'])? ["']?([^\s"']+)["']? ?(?:>>?|\| ?(?:sudo )?tee) ?["']?([^\s"';&]+)|> ?([^\s"';&>]+) <<-? ?["']?\w+["']?\n(\S+)\n/g;

function printsSecret(command: string): boolean {
  if (PRINTS_SECRET.test(command) && !command.includes('$(')) return true;
  if ([...command.matchAll(PRINTS_VALUE)].some(([, name = '']) => name !== 'PWD' && kindOfName(name))) return true;
  return [...command.matchAll(PRINTS_FILE)].some(([, paths = '']) => paths.split(/[\s"']+/).some(isKeyFile));
}

/** The lines that are one value each. A plain word is taken only if it is all that there is. */
function keysIn(content: string, isDiff = false): string[] {
  const lines = content
    .split('\n')
    .map((line) => (isDiff ? line.slice(1) : line.replace(PREFIX_OF_LINE, '')).trim().replace(/^"(.*)"$/, '$1'))
    .filter(Boolean);
  if (/BEGIN (?:CERTIFICATE|.*PUBLIC KEY)/.test(content)) return [];
  const isKey = (line: string): boolean =>
    lines.length > 3 ? isGibberish(line) && line.length >= 12 : isNoWord(line) || lines.length === 1;
  return lines.filter(
    (line) => /^\S{6,}$/.test(line) && !/^[A-Z_]+=[^=]|^[{<#]|:$/.test(line) && !isNoSecret(line) && isKey(line),
  );
}

const keysInHunks = (hunks: Hunk[]): string[] => hunks.flatMap(({ diff }) => keysIn(diff, true));

function keysOfCommand(command: string, output: string | null): string[] {
  const written = command.includes('>') || command.includes('tee') ? [...command.matchAll(WRITES_FILE)] : [];
  return [
    ...written.flatMap((match) => (isKeyFile(match[2] ?? match[3] ?? '') ? keysIn(match[1] ?? match[4] ?? '') : [])),
    ...(output && printsSecret(command) ? keysIn(output) : []),
  ];
}

/** The content of a key file, and the output of a command that prints a secret. */
function keysOf(holder: Holder): string[] {
  if (!('type' in holder)) {
    if (!isKeyFile(holder.path)) return [];
    return [...keysInHunks(holder.hunks), ...(holder.versions ?? []).flatMap(({ splice }) => keysIn(splice.text))];
  }
  const written = editsIn(holder).flatMap(({ path, hunks }) => (isKeyFile(path) ? keysInHunks(hunks) : []));
  if (holder.type === 'command')
    return holder.kind === 'shell' ? written.concat(keysOfCommand(holder.text, holder.output)) : [];
  if (holder.kind === 'shell') return written.concat(keysOfCommand(holder.command, holder.output));
  if (holder.kind === 'edit') return written;
  if (holder.kind === 'read') return isKeyFile(holder.path) ? keysIn(holder.output ?? '') : [];
  const { path, file_path, content } = holder.input;
  const file = path ?? file_path;
  if (holder.kind === 'search' || typeof file !== 'string' || !isKeyFile(file)) return [];
  return keysIn(typeof content === 'string' ? content : (holder.output ?? ''));
}

const LABEL_FIELD =
  /(?:name|key|id|variable|field|label|element|selector|locator|header|placeholder|target|type|description)$/i;
const VALUE_FIELD = /value$|^(?:text|val|content|data|keys|input)$/i;
/** The word that says what a field is for, in a label or a selector: `Password input`, `input[type=password]`. */
const PASSWORD_LABEL =
  /pass(?:word|wd|phrase|code)(?![\w -]{0,3}(?:hint|policy|length|reset|min|max|label|file|path|url))/i;

/** The values of records that say in one field what another holds, in whatever order. */
function* labelledValues(value: Json | undefined): Generator<string> {
  if (typeof value !== 'object' || value === null) return;
  const fields = Object.entries(value);
  for (const [, child] of fields) yield* labelledValues(child);
  for (const [field, label] of fields) {
    if (typeof label !== 'string' || label.length > 120 || !LABEL_FIELD.test(field)) continue;
    const name = PASSWORD_LABEL.test(label)
      ? 'password'
      : label.replace(/[ _-](?:input|field|textbox|box)\b.*|\W+$/i, '');
    for (const [key, held] of fields)
      if (typeof held !== 'object' && VALUE_FIELD.test(key) && isSecretLiteral(name, String(held))) yield String(held);
  }
}

/** Reads a call's arguments as the JSON that they are, so that a pair, a header or an array is seen whole. */
function secretArguments({ kind, input }: ToolCall): string[] {
  const isNested = (): boolean => Object.values(input).some((value) => typeof value === 'object');
  if (kind !== 'mcp' && kind !== 'other' && kind !== 'web' && !(kind === 'shell' && isNested())) return [];
  // Longer texts are searched by themselves.
  const json = JSON.stringify(input, (_, value: unknown) =>
    typeof value === 'string' && value.includes('\n') ? '' : value,
  );
  const found: Finding[] = [];
  findSecrets(json, found);
  const values = found.map(({ start, end }) => json.slice(start, end).replace(/\\(["\\])/g, '$1'));
  return [...values, ...labelledValues(input)];
}

export function secretsHeldBy(holder: Holder): Held[] {
  const inArguments = 'input' in holder ? secretArguments(holder) : [];
  const held = (values: string[], rule: string): Held[] =>
    [...new Set(values)].map((value) => ({ value, rule, spreads: mayBeSpread(value) }));
  return [...held(keysOf(holder), 'Key file or output'), ...held(inArguments, 'Secret argument')];
}

const MOST_SEARCHED = 20;

/** Where a holder's secrets stand, as whole words, in one of its texts. */
export function findHeld(text: string, held: Held[]): Finding[] {
  const found: Finding[] = [];
  for (const { value, rule, spreads } of held) {
    // The finder of known secrets looks for many values in one pass.
    if (spreads && held.length > MOST_SEARCHED) continue;
    for (let at = text.indexOf(value); at >= 0; at = text.indexOf(value, at + value.length)) {
      // A short flag can be joined to its value.
      const opens = startsWord(text, at) || /^-\w$/.test(text.slice(Math.max(0, at - 2), at));
      if (opens && !/[A-Za-z\d]/.test(text[at + value.length] ?? '')) found.push(secretAt(at, value.length, rule));
    }
  }
  return found;
}
