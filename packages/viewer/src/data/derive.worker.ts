/** All that is worked out afresh from a whole session. Only an edited copy or a brief needs it, so it waits gzipped. */

import type { Session } from '@vibe-replay/model';
import { briefOf } from '@vibe-replay/model/brief';
import { type Addition, base64Of, type Manifest, replayParts } from '@vibe-replay/replay-file';
import { answerCalls } from './worker-calls.ts';

/** What a replay is written from. */
export interface Contents {
  sessions: Session[];
  addition?: Addition;
}

async function gzip(pieces: string[]): Promise<string> {
  const stream = new Response(pieces.join('')).body?.pipeThrough(new CompressionStream('gzip'));
  return base64Of(new Uint8Array(await new Response(stream).arrayBuffer()));
}

/** The grammars are left empty, since only the page has them. */
async function parts({
  sessions,
  addition,
}: Contents): Promise<{ manifest: Manifest; parts: [string, string][]; opening: number }> {
  const replay = await replayParts(sessions, { gzip, grammar: async () => '' }, addition);
  const written: [string, string][] = [];
  for (const [name, content] of replay.parts) written.push([name, await content()]);
  return { ...replay, parts: written };
}

const JOBS = { parts, brief: briefOf };

export type Jobs = typeof JOBS;

answerCalls(async ({ job, input }: { job: keyof Jobs; input: never }) => JOBS[job](input));
