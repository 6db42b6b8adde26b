import {
  type Fields,
  fields,
  isFields,
  list,
  parseJson,
  plural,
  type SessionBuilder,
  UserError,
  whole,
} from '@vibe-replay/model';
import { MAX_TEXT_BYTES, matchingBrace, readRecords, readText } from '@vibe-replay/platform';
import { formOf, openingOf } from './locate.ts';

const MAX_REQUESTS = 10_000;
const OPERATION = { state: 0, set: 1, append: 2, remove: 3 };

const isKeyOf = (parent: unknown, key: unknown): key is string | number =>
  Array.isArray(parent)
    ? whole(key) === key && typeof key === 'number' && key <= parent.length
    : isFields(parent) && typeof key === 'string' && key !== '__proto__';

/** Where the line that added a request is lost, an empty one keeps later lines pointing at the right requests. */
function keepPlace(state: Fields, [field, index]: unknown[]): void {
  if (field !== 'requests' || typeof index !== 'number' || index >= MAX_REQUESTS) return;
  const requests = list(state.requests);
  while (requests.length <= index) requests.push({});
  state.requests = requests;
}

/** False if the operation does not fit the state. */
function apply(state: Fields, { kind, k, v, i }: Fields): boolean {
  const path = list(k);
  const last = path.at(-1);
  keepPlace(state, path);
  const child = (parent: unknown, key: unknown): unknown =>
    isKeyOf(parent, key) && Object.hasOwn(parent as Fields, key) ? (parent as Fields)[key] : undefined;
  const parent = path.slice(0, -1).reduce(child, state) as Fields;
  if (!isKeyOf(parent, last)) return false;
  if (kind === OPERATION.set) parent[last] = v;
  else if (kind === OPERATION.remove) delete parent[last];
  else if (kind === OPERATION.append) {
    const items = list(child(parent, last));
    // `i` is the length to cut to, not a place to insert at.
    items.splice(whole(i) ?? items.length);
    for (const item of list(v)) items.push(item);
    parent[last] = items;
  } else return false;
  return true;
}

function foldLog(path: string, builder: SessionBuilder): Fields {
  let state: Fields = {};
  const isRecord = (value: Fields): boolean => typeof value.kind === 'number' && ('k' in value || 'v' in value);
  for (const entry of readRecords(path, { isRecord, maxLineBytes: MAX_TEXT_BYTES })) {
    if (!entry.record) builder.warn(`Line ${entry.line} ${entry.damage}.`);
    else if (entry.record.kind === OPERATION.state && isFields(entry.record.v)) state = entry.record.v;
    else if (!apply(state, entry.record)) builder.warn(`Line ${entry.line} does not fit the chat and was skipped.`);
  }
  return state;
}

/** The requests of a JSON text that was cut short or is broken in places. */
function salvage(path: string, json: string, builder: SessionBuilder): Fields {
  const opening = openingOf(json);
  const requests: unknown[] = [];
  const nextObject = /[\s,]*(?=\{)/y;
  nextObject.lastIndex = opening?.end ?? json.length;
  while (nextObject.test(json)) {
    const end = matchingBrace(json, nextObject.lastIndex, 1) + 1;
    if (!end) break;
    requests.push(parseJson(json.slice(nextObject.lastIndex, end)));
    nextObject.lastIndex = end;
  }
  const recovered = requests.filter(isFields).length;
  if (!recovered)
    throw new UserError(
      `${path} is not valid JSON, and holds no whole request. Export the chat again from the editor.`,
    );
  builder.warn(`The file is not valid JSON; ${plural(recovered, 'whole request')} recovered from it.`);
  return { ...opening?.header, requests };
}

/** A chat as it last stood, from either form of file. */
export function readState(path: string, builder: SessionBuilder): Fields {
  const form = formOf(path) ?? (path.endsWith('.jsonl') ? 'log' : 'json');
  if (form === 'log') return foldLog(path, builder);
  const json = readText(path);
  return json.trim() ? fields(parseJson(json) ?? salvage(path, json, builder)) : {};
}
