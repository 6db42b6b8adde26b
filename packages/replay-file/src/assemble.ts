import {
  depthOf,
  type Fields,
  fields,
  isFields,
  list,
  MAX_AGENT_DEPTH,
  records,
  string,
  whole,
} from '@vibe-replay/model';
import { type PartSource, partName } from './format.ts';

/** Each level of sub-agents can hold one of abandoned branches. */
const MAX_DEPTH = 2 * MAX_AGENT_DEPTH + 2;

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

/** A whole session from its entry in the manifest and its parts, unchecked. */
export async function assembleSession(
  entry: Fields,
  number: number,
  part: PartSource,
  json: (name: string) => Promise<unknown>,
): Promise<unknown> {
  const joined = async (kind: 'events' | 'usage' | 'change', chunks: number): Promise<unknown[]> => {
    const all: unknown[] = [];
    for (let index = 0; index < chunks; index++) all.push(await json(partName.of(number, kind, index)));
    return all.flat();
  };
  return {
    ...fields(entry.header),
    events: nest(await joined('events', list(entry.chunks).length)),
    changes: await joined('change', Math.ceil((whole(entry.files) ?? 0) / (whole(entry.filesPerPart) || 1))),
    usage: await joined('usage', whole(entry.usageChunks) ?? 0),
    images: await Promise.all(
      records(entry.images).map(async (image) => ({
        ...image,
        data: await part(partName.image(number, string(image.id) ?? '')),
      })),
    ),
  };
}
