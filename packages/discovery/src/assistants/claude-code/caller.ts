import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { string } from '@vibe-replay/model';
import { type Host, statOf } from '@vibe-replay/platform';
import type { CallerFinder } from '../../kit/abilities.ts';

const TAIL_BYTES = 256_000;
/** Only this many of the newest sessions are searched for a call. */
const MOST_AT_WORK = 5;

async function endsWithCall(path: string, callId: string): Promise<boolean> {
  const start = Math.max(0, (statOf(path)?.size ?? 0) - TAIL_BYTES);
  const tail = await buffer(createReadStream(path, { start })).catch(() => null);
  return !!tail?.includes(`"id":${JSON.stringify(callId)}`);
}

/** Claude Code names its session when it starts a server, and sends the id of each tool call. */
export function callerFinder(host: Host): CallerFinder {
  let lastCallerId = host.env.CLAUDE_CODE_SESSION_ID;
  return async (sessions, meta) => {
    const callId = string(meta['claudecode/toolUseId']);
    if (callId) {
      for (const session of sessions.slice(0, MOST_AT_WORK)) {
        if (!(await endsWithCall(session.path, callId))) continue;
        lastCallerId = session.id;
        return session;
      }
    }
    // The call may not be in the transcript yet, so the last caller is assumed.
    const lastCaller = sessions.find(({ id }) => id === lastCallerId);
    if (!lastCaller) return undefined;
    // A server outlives /clear. If the project has a newer session, the last caller has ended.
    const newestInProject = sessions.find(({ project }) => project === lastCaller.project);
    return newestInProject === lastCaller ? lastCaller : undefined;
  };
}
