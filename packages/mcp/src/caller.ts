import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import type { Listing } from '@vibe-replay/discovery';
import { type Fields, string } from '@vibe-replay/model';
import { type Host, statOf } from '@vibe-replay/platform';

const TAIL_BYTES = 256_000;
const MOST_AT_WORK = 5;

async function endsWithCall({ path }: Listing, callId: string): Promise<boolean> {
  const start = Math.max(0, (statOf(path)?.size ?? 0) - TAIL_BYTES);
  const tail = await buffer(createReadStream(path, { start })).catch(() => null);
  return !!tail?.includes(`"id":${JSON.stringify(callId)}`);
}

/** Tells which session is calling. Only Claude Code gives any sign of that. */
export class Caller {
  private id: string | undefined;

  constructor(host: Host) {
    this.id = host.env.CLAUDE_CODE_SESSION_ID;
  }

  async among(listings: Listing[], meta: Fields): Promise<Listing | undefined> {
    const own = listings.filter(({ source }) => source === 'claude-code');
    const callId = string(meta['claudecode/toolUseId']);
    for (const listing of callId ? own.slice(0, MOST_AT_WORK) : []) {
      if (!(await endsWithCall(listing, callId ?? ''))) continue;
      this.id = listing.id;
      return listing;
    }
    // The transcript can lag behind the call. A server outlives /clear, and the session before that must stay findable.
    const known = own.find(({ id }) => id === this.id);
    return known && own.find(({ project }) => project === known.project) === known ? known : undefined;
  }
}
