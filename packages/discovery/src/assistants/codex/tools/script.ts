import { parseJson, string } from '@vibe-replay/model';

/** In code mode the model calls tools from JavaScript. The script is never run: only literal arguments are read. */

/** A string, a comment, a number, a dotted name or one sign. */
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"?|'[^'\\]*(?:\\.[^'\\]*)*'?|`[^`\\]*(?:\\.[^`\\]*)*`?|\/\/[^\n]*|[\w$.]+|\S/gs;
const ESCAPES = new Map([
  ['n', '\n'],
  ['r', '\r'],
  ['t', '\t'],
  ['\n', ''],
]);

/** The value of a string token. Null for any other token, and for a template that is filled in as it runs. */
function literal(token: string): string | null {
  if (!/^["'`]/.test(token) || (token[0] === '`' && /(?<!\\)\$\{/.test(token))) return null;
  return token
    .slice(1, -1)
    .replace(/\\(?:u([\da-fA-F]{4})|x([\da-fA-F]{2})|(.))/gs, (_, long, short, char) =>
      char ? (ESCAPES.get(char) ?? char) : String.fromCharCode(Number.parseInt(long ?? short, 16)),
    );
}

/** The value written from `start` to the next closing parenthesis. Names that `constants` lacks become null. */
function valueAt(tokens: string[], start: number, constants: Map<string, string>): unknown {
  let json = '';
  for (let index = start; index < tokens.length && tokens[index] !== ')'; index++) {
    const [token = '', next] = [tokens[index], tokens[index + 1]];
    if (token === '(') return undefined;
    if (token === ',' && /^[)\]}]$/.test(next ?? '')) continue;
    const text = literal(token) ?? (next === ':' ? token : constants.get(token));
    if (text !== undefined) json += JSON.stringify(text);
    else json += /^(?:[{}[\],:-]|true|false|[\d.]+)$/.test(token) ? token : 'null';
  }
  return parseJson(json || '{}');
}

/** The calls that a script spells out, in order. One whose arguments are computed has no input. */
export function callsInScript(script: unknown): { name: string; input: unknown }[] {
  const tokens = (string(script)?.match(TOKEN) ?? []).filter((token) => !token.startsWith('//'));
  const constants = new Map<string, string>();
  return tokens.flatMap((token, index) => {
    const [next, value = '', end] = tokens.slice(index + 1, index + 4);
    const text = next === '=' && end !== '+' && !end?.startsWith('.') ? literal(value) : null;
    if (text !== null) constants.set(token, text);
    if (!token.startsWith('tools.') || next !== '(') return [];
    return [{ name: token.slice('tools.'.length), input: valueAt(tokens, index + 2, constants) }];
  });
}
