import { type Listing, sessionKey } from '@vibe-replay/discovery';
import type { Disclosed } from '@vibe-replay/privacy';
import { type Part, replayParts, type WriterTools } from '@vibe-replay/replay-file';
import type { Opened } from '../../api.ts';
import { revisionOf } from '../history.ts';

interface Replay {
  revision: string;
  built: Promise<{ manifest: Opened['manifest']; parts: Map<string, Part[1]> }>;
}

const KEPT_REPLAYS = 4;

/** The parts of the sessions that were opened last, as a replay file would hold them. */
export class Replays {
  private readonly kept = new Map<string, Replay>();

  constructor(
    private readonly tools: WriterTools,
    private readonly prepare: (listing: Listing) => Promise<Disclosed[]>,
  ) {}

  private build(listing: Listing): Replay {
    // Taken first, so that a session which grows meanwhile is read again.
    const revision = revisionOf(listing);
    const built = this.prepare(listing)
      .then((sessions) => replayParts(sessions, this.tools))
      .then(({ manifest, parts }) => ({ manifest, parts: new Map(parts) }));
    built.catch(() => this.kept.delete(sessionKey(listing)));
    return { revision, built };
  }

  private keep(listing: Listing, replay: Replay): Replay {
    this.kept.delete(sessionKey(listing));
    this.kept.set(sessionKey(listing), replay);
    for (const key of [...this.kept.keys()].slice(0, -KEPT_REPLAYS)) this.kept.delete(key);
    return replay;
  }

  /** Always read afresh, since the user's masking rules may have changed too. */
  async open(listing: Listing): Promise<Opened> {
    const { revision, built } = this.keep(listing, this.build(listing));
    return { revision, manifest: (await built).manifest };
  }

  /** From the session as it was last opened, so that it fits the manifest that the page has. */
  async part(listing: Listing, name: string): Promise<string | undefined> {
    const { built } = this.keep(listing, this.kept.get(sessionKey(listing)) ?? this.build(listing));
    return (await built).parts.get(name)?.();
  }
}
