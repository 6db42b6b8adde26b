import { basename } from 'node:path';
import {
  type Fields,
  fields,
  isFields,
  parseJson,
  plural,
  type Session,
  type SessionBuilder,
  UserError,
} from '@vibe-replay/model';
import { causeOf, matchingBrace, readText, refuseOversized } from '@vibe-replay/platform';

/** Each torn object can cost a scan to the end of the file. */
const MAX_TORN_OBJECTS = 20;

export const isUiRecord = (record: Fields): boolean => typeof (record.say ?? record.ask) === 'string';

export const isMessage = (record: Fields): boolean => 'role' in record || record.type === 'reasoning';

/** These files are rewritten in place, so a crash leaves a text that ends anywhere. */
function wholeObjectsIn(text: string, from: number): Fields[] {
  const opening = /\{\s*"\w+"\s*:/g;
  const objects: Fields[] = [];
  opening.lastIndex = from;
  for (let torn = 0, match = opening.exec(text); match && torn < MAX_TORN_OBJECTS; match = opening.exec(text)) {
    const end = matchingBrace(text, match.index, 1) + 1;
    const object = parseJson(text.slice(match.index, end));
    if (isFields(object)) {
      objects.push(object);
      opening.lastIndex = end;
    } else torn++;
  }
  return objects;
}

/** The records of a file that is one array, or an object with an array of `messages`, and that object's other fields. */
export function readArray(
  path: string,
  isRecord: (record: Fields) => boolean,
  builder: SessionBuilder,
): { header: Fields; records: Fields[] } {
  refuseOversized(path);
  let text: string;
  try {
    text = readText(path);
  } catch (error) {
    builder.usageIsPartial = true;
    builder.warn(`${basename(path)} could not be read: ${causeOf(error)}.`);
    return { header: {}, records: [] };
  }
  const value = parseJson(text);
  const items = Array.isArray(value) ? value : fields(value).messages;
  if (Array.isArray(items)) {
    const records = items.filter(isFields).filter(isRecord);
    const skipped = items.length - records.length;
    builder.usageIsPartial ||= skipped > 0;
    if (skipped) builder.warn(`Skipped ${plural(skipped, 'damaged record')} in ${basename(path)}.`);
    return { header: fields(value), records };
  }
  const start = text.indexOf('[') + 1;
  const records = wholeObjectsIn(text, start).filter(isRecord);
  builder.usageIsPartial = true;
  builder.warn(`${basename(path)} is damaged; ${plural(records.length, 'whole record')} recovered from it.`);
  return { header: fields(parseJson(`${text.slice(0, start)}]}`)), records };
}

export function refuseIfAllLost(session: Session, path: string): Session {
  if (session.events.length || !session.warnings.length) return session;
  throw new UserError(`No message could be read from ${path}: ${session.warnings[0]} Try a backup of its folder.`);
}
