import { eachMatch, type Finding, matchAt, secretAt } from '../../finding.ts';
import { lineBefore, linesAfter, NEXT_LINE, type Piece, unwrapped } from '../patterns.ts';
import type { Rule } from '../scan/cues.ts';
import { isNoSecret, isSecretLiteral } from '../values.ts';
import { type Form, groupAt, literalAfter } from './assignments.ts';
import { kindOfName } from './secret-names.ts';

/** One field of a record in JSON, YAML, HCL or XML: its name, then its value in quotes or without. */
const FIELD = new RegExp(
  String.raw`[ \t]{0,40},?(?:${NEXT_LINE}|[ \t]{0,40})["']?([\w-]{1,30})["']? {0,24}(?:=>|[:=]) {0,8}(?:"((?:[^"\\\n]|\\.)*)"|'([^'\n]*)'|\[[^\]]{0,80}\]|([^\s"'{[|>](?:[^\s,}]|[,}](?=\w)(?!\w{1,40}=))*)(?: [\w .]{1,200}(?=\r?\n))?)`,
  'dy',
);
const VALUE_FIELD = /value$|^(?:val|default|text|content|data|SecretString)$/i;
const NAMING = 'name|key|id|variable|field|label|element|selector|header|placeholder|env|target';
/** The field that holds a name: `name: `, `"ParameterKey": "`, `key="`, `variable "`, `"selector": "#`. */
const NAME_FIELD = new RegExp(
  String.raw`(?:(?:${NAMING})["']? *(?:=>|[:=]) *(?:["'][^"\n]{0,80})?[/#]?|(?:variable|output) ")$`,
  'i',
);
/** From the name to the end of its field. */
const REST_OF_FIELD =
  /(?:(?: (?:input|field|textbox|box|text|entry)){0,3}(?:\\?["']?\]|[*: ]{0,2})["']|(?![^\s,]))(?: ?\{)?/y;
/** From the name to the record that it heads: `"db_password": {`, or the same in YAML. */
const OPENS_RECORD = /["']? ?[:=] ?(?:\{|(?=\r?\n))/y;
/** Looks back for the start of a record, and no further than another name. */
const RECORD_START = new RegExp(String.raw`(?<=(?:(\{|<\w{1,12}|- )|(${NAMING})["']? ?[:=]|^)[^]*?)`, 'diy');
const MOST_FIELDS = 6;

/** The value among the fields that start at `index`. A second name would open another record. */
function valueFrom(text: string, index: number): Piece | undefined {
  for (let count = 0; count < MOST_FIELDS; count++) {
    const field = matchAt(text, index, FIELD);
    const name = field?.[1] ?? '';
    if (!field || (/name$|^(?:\w*key|element)$/i.test(name) && !/^displayName$/.test(name))) return;
    const span = field.indices?.slice(2).find(Boolean);
    if (span && VALUE_FIELD.test(name)) return { text: text.slice(...span), start: span[0] };
    index += field[0].length;
  }
}

function valueAfter(text: string, index: number, lead: RegExp): Piece | undefined {
  const skipped = matchAt(text, index, lead);
  return skipped ? valueFrom(text, index + skipped[0].length) : undefined;
}

/** The value of a record that has it before the name field at `index`. */
function valueBefore(text: string, index: number): Piece | undefined {
  const [, opener, other] = matchAt(text, index, RECORD_START)?.indices ?? [];
  const start = opener?.[1] ?? (other && /^id$/i.test(text.slice(...other)) ? other[0] : undefined);
  return start === undefined ? undefined : valueFrom(text, start);
}

/** `<key>Password</key><string>…`, `<name>db.password</name><value>…`, `<entry key="password">…`. */
const VALUE_IN_XML = new RegExp(
  String.raw`(?:(?:<\/(?:key|name|param-name)>|"[^<>\n]{0,60}>)(?:${NEXT_LINE}| {0,8})<(?:string|value|param-value)>|">)([^\s<]+)(?=<\/)`,
  'diy',
);
const NAME_IN_XML = /(?:<[\w-]+>|<(?:entry|property|param|parameter|item|setting|Set|string) \w+=")$/;

/** A name and its value in separate fields of a record, as Kubernetes, CI systems and browser tools have them. */
export const inFields: Form = (text, name) => {
  const before = lineBefore(text, name.start).slice(-100);
  const nameField = NAME_FIELD.exec(before)?.[0];
  let piece = valueAfter(text, name.end, nameField ? REST_OF_FIELD : OPENS_RECORD);
  if (!piece && NAME_IN_XML.test(before)) piece = groupAt(text, name.end, VALUE_IN_XML);
  if (!piece && nameField) piece = valueBefore(text, name.start - nameField.length);
  if (!piece) return;
  const isCode = !/["'>]/.test(text[piece.start - 1] ?? '') && /^[\w$]+[.([]\D*$|^[a-z]+[A-Z_]\D*$/.test(piece.text);
  return !isCode && isSecretLiteral(name.text, piece.text) ? [piece] : undefined;
};

const TYPING = '(?:fill|type|typeText|send_?[kK]eys|SendKeys|Fill(?:Async)?|setValue|pressSequentially|fill_in)';
/** The rest of a locator, then the call that types: `getByLabel("Password").fill("…")`. */
const THEN_TYPES = new RegExp(
  String.raw`[^\n;.]{0,60}?(?:${NEXT_LINE})?\.(?:(?:first|clear|click)\(\)\.)?${TYPING}\(`,
  'y',
);
const TYPES_INTO = new RegExp(String.raw`\b${TYPING}[( ][^\n,;]{0,80}$`);
/** The rest of a selector, then the next argument: `fill("#password", "…")`. */
const NEXT_ARGUMENT = /[\w\\"'\]/) -]{0,30}(?:, ?(?:with: )?|(?<=["']) )(?=["'])/y;
/** A field in an accessibility snapshot: `textbox "Password" [ref=e4]: …`. */
const SHOWN_IN_FIELD = /[ *:]{0,3}"(?: \[[^\]\n]{1,30}\]){0,5}(?:: "?| value=")([^\s"]+)/dy;

/** A browser test or tool that fills a field. */
export const typedIn: Form = (text, name) => {
  const before = lineBefore(text, name.start);
  const piece = /textbox "[^"]*$/.test(before)
    ? groupAt(text, name.end, SHOWN_IN_FIELD)
    : (literalAfter(text, name.end, THEN_TYPES) ??
      (TYPES_INTO.test(before) ? literalAfter(text, name.end, NEXT_ARGUMENT) : undefined));
  return piece && isSecretLiteral(name.text, piece.text) ? [piece] : undefined;
};

const SECRET_KIND = /kind"?: "?Secret\b/g;
const DATA_ENTRY = /^\s+"?([\w.-]+)"?: +(?![|>])(\S.*?),?$/d;
/** What a Secret holds beside its secrets. */
const PUBLIC_ENTRY = /(?:user(?:name)?|host|port|name|namespace|database|db|region|type|\.crt)$/i;

/** Every entry under `data` or `stringData` of a Kubernetes Secret, whatever its name. */
function findSecretData(text: string, found: Finding[]): void {
  if (text.search(SECRET_KIND) < 0) return;
  eachMatch(text, /\b(?:data|stringData)"?:(?: \{)?\r?\n/g, ({ 0: opener, index }) => {
    const depth = lineBefore(text, index).replace(/^[+-]/, ' ').match(/ *"?$/)?.[0].length ?? 0;
    const entries = [];
    let end = index + opener.length;
    for (const line of linesAfter(text, index)) {
      const indent = line.text.search(/\S/);
      if (indent <= depth - (opener.includes('"') ? 1 : 0)) break;
      end = line.start + line.text.length;
      const [, name = '', value] = DATA_ENTRY.exec(line.text) ?? [];
      if (value && (kindOfName(name) || !PUBLIC_ENTRY.test(name)))
        entries.push(unwrapped({ text: value, start: line.start + line.text.lastIndexOf(value) }));
    }
    // kubectl prints the kind right after the data, and people write it before.
    const kindAfter = /^(?:(?!---).)*?kind"?: "?(\w+)/s.exec(text.slice(end, end + 100))?.[1];
    const kind = kindAfter ?? /.*kind"?: "?(\w+)/s.exec(text.slice(Math.max(0, index - 2000), index))?.[1];
    if (kind !== 'Secret') return end;
    for (const { text: value, start } of entries)
      if (!isNoSecret(value)) found.push(secretAt(start, value.length, 'Kubernetes Secret'));
    return end;
  });
}

export const SECRET_DATA: Rule = { cues: [': Secret', ': "Secret'], find: findSecretData };
