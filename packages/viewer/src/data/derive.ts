import { partName, type ReplayParts } from '@vibe-replay/replay-file';
import type { Contents, Jobs } from './derive.worker.ts';
import code from './derive.worker.ts?gzipped-worker';
import type { ReplayData } from './replay-data.ts';
import { callsTo } from './worker-calls.ts';

const call = callsTo(code);

/** Runs one of the worker's jobs. */
export const derive = <Job extends keyof Jobs>(job: Job, input: Parameters<Jobs[Job]>[0]) =>
  call({ job, input }) as Promise<Awaited<ReturnType<Jobs[Job]>>>;

/** Writes every part afresh from the model. Only the grammars are taken over from the open replay. */
export async function partsOf(contents: Contents, { part }: ReplayData): Promise<ReplayParts> {
  const { manifest, parts, opening } = await derive('parts', contents);
  const grammars = new Set(manifest.grammars.map(partName.grammar));
  // Masking can change a file's extension, and with it the language.
  const grammar = (name: string): Promise<string> => part(name).catch(() => '');
  return {
    manifest,
    opening,
    parts: parts.map(([name, content]) => [name, async () => (grammars.has(name) ? grammar(name) : content)]),
  };
}
