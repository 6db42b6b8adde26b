import {
  depthOf,
  fields,
  isFields,
  list,
  MAX_AGENT_DEPTH,
  records,
  type Session,
  string,
  whole,
} from '@vibe-replay/model';
import { check, sessionSchema } from '@vibe-replay/model/schema';
import { PART_CLOSE, PART_OPEN, partName, REPLAY_VERSION } from './format.ts';

/** Each level of sub-agents can hold one of abandoned branches. */
const MAX_DEPTH = 2 * MAX_AGENT_DEPTH + 2;

export class NewerFormatError extends Error {}

/** Turns a part's base64 into the text that was gzipped. */
export type Inflate = (base64: string) => Promise<string>;

/** The parts of a replay, by name. The page is searched as text, never parsed or run. */
export function partsOf(html: string): Map<string, string> {
  const parts = new Map<string, string>();
  for (let open = html.indexOf(PART_OPEN); open >= 0; ) {
    const nameEnd = html.indexOf('">', open + PART_OPEN.length);
    const close = html.indexOf(PART_CLOSE, open);
    if (nameEnd < 0 || close < 0) break;
    parts.set(html.slice(open + PART_OPEN.length, nameEnd), html.slice(nameEnd + 2, close));
    open = html.indexOf(PART_OPEN, close);
  }
  return parts;
}

/** Puts flat events back under their parents, by their steps. */
function nest(flat: unknown[]): unknown[] {
  const levels: unknown[][] = [[]];
  for (const event of flat) {
    const depth = depthOf(string(fields(event).step) ?? '');
    const level = levels[depth];
    if (!level || depth > MAX_DEPTH) throw new Error('its steps are out of order or nest too deep');
    level.push(event);
    levels.length = depth + 1;
    if (isFields(event) && Array.isArray(event.events)) levels.push(event.events);
  }
  return levels[0] ?? [];
}

export interface StoredSession {
  header: unknown;
  load(): Promise<Session>;
}

/** Reads the manifest. Each session is inflated and checked when it is loaded. */
export async function readReplay(parts: Map<string, string>, inflate: Inflate): Promise<StoredSession[]> {
  const part = (name: string): string => {
    const content = parts.get(name);
    if (content === undefined) throw new Error(`it was cut short: part ${name} is missing`);
    return content;
  };
  const json = async (name: string): Promise<unknown> => JSON.parse(await inflate(part(name)));
  const manifest = fields(await json(partName.manifest));
  if (Number(manifest.version) > REPLAY_VERSION) throw new NewerFormatError();

  return records(manifest.sessions).map((entry, number) => {
    const joined = async (kind: 'events' | 'usage' | 'change', chunks: number): Promise<unknown[]> => {
      const all: unknown[] = [];
      for (let index = 0; index < chunks; index++) all.push(await json(partName.of(number, kind, index)));
      return all.flat();
    };
    const load = async (): Promise<Session> =>
      check(sessionSchema, {
        ...fields(entry.header),
        events: nest(await joined('events', list(entry.chunks).length)),
        changes: await joined('change', whole(entry.files) ?? 0),
        usage: await joined('usage', whole(entry.usageChunks) ?? 0),
        images: records(entry.images).map((image) => ({
          ...image,
          data: part(partName.image(number, String(image.id))),
        })),
      });
    return { header: entry.header, load };
  });
}
