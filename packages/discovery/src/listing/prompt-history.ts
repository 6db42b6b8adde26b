import { join } from 'node:path';
import { type Host, ownFiles } from '@vibe-replay/platform';
import { SOURCES } from '../assistants/registry.ts';
import type { LoosePrompt } from '../kit/source.ts';
import { Cache } from './cache.ts';

export const promptCache = (host: Host): Cache => new Cache(join(ownFiles(host).cache, 'prompts.json'));

/** Every assistant's input history. These are extras, so one that cannot be read is passed over. */
export async function findLoosePrompts(host: Host, source?: string): Promise<LoosePrompt[]> {
  const cache = promptCache(host);
  const found: LoosePrompt[][] = [];
  for (const each of SOURCES)
    if (!source || each.name === source) found.push((await each.promptHistory?.(host, cache).catch(() => [])) ?? []);
  cache.save();
  return found.flat();
}
