import { rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import {
  entriesOf,
  type Listing,
  NO_PROGRESS,
  projectsFolder,
  readRecords,
  statOf,
  transcriptPath,
} from '@vibe-replay/discovery';
import { fields, string, UserError } from '@vibe-replay/model';
import { sha256, writeAtomically } from '@vibe-replay/storage';
import { hashOfFile, workingDirectory } from './install.ts';
import { type Item, ok, type Result, skip } from './item.ts';
import type { ChatRecord, Manifests } from './manifest.ts';
import { idOf, NothingToContinue, transcriptOf } from './transcript/write.ts';

const UUID = /^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;
const CONTINUED = skip('continued in Claude Code, and left as it is');

/** `agent-transcripts/<id>/<id>.jsonl`, the only kind that the script reads. */
const isNested = (path: string): boolean =>
  basename(dirname(dirname(path))) === 'agent-transcripts' && basename(path) === `${basename(dirname(path))}.jsonl`;

function isScriptsOwn(path: string): boolean {
  for (const { record } of readRecords(path, { isRecord: () => false }))
    if (record?.type !== 'queue-operation' && record?.version !== 'migrated-from-cursor') return false;
  return true;
}

class Chat implements Item {
  readonly kind = 'chat';
  readonly name: string;
  private readonly key: string;
  private readonly transcript: string | null;

  constructor(
    private readonly listing: Listing,
    private readonly manifests: Manifests,
  ) {
    this.name = listing.title;
    this.key = `${listing.source}:${listing.id}`;
    this.transcript = listing.paths?.find(isNested) ?? null;
  }

  private get record(): ChatRecord | undefined {
    return this.manifests.own.chats[this.key];
  }

  private get sessionId(): string {
    const scripts = string(fields(this.manifests.script?.chats[this.transcript ?? '']).session_id) ?? '';
    return this.record?.sessionId ?? (UUID.test(scripts) ? scripts : idOf(this.transcript ?? this.key));
  }

  /** The script misnames some projects' folders, and the client moves a session that enters a worktree. */
  private copies(): { path: string; by: 'us' | 'script' | 'user'; hash: string | null }[] {
    const name = `${this.sessionId}.jsonl`;
    return entriesOf(projectsFolder(this.manifests.host))
      .map((folder) => join(folder, name))
      .filter((path) => statOf(path))
      .map((path) => {
        const hash = hashOfFile(path);
        const by = this.record?.hashes.includes(hash ?? '') ? 'us' : hash && isScriptsOwn(path) ? 'script' : 'user';
        return { path, hash, by };
      });
  }

  /** Whether the one copy on disk is the last that we wrote. */
  private isInPlace(): boolean {
    const [copy, other] = this.copies();
    return !!copy && !other && copy.path === this.record?.dest && copy.hash === this.record.hashes[0];
  }

  preview(): Result {
    const copies = this.copies();
    if (copies.some(({ by }) => by === 'user')) return CONTINUED;
    if (copies.some(({ by }) => by === 'script')) return ok('repair the script’s copy');
    if (!copies.length) return ok('new');
    return this.record?.stamp === this.listing.stamp() && this.isInPlace() ? skip('unchanged') : ok('update');
  }

  async run(): Promise<Result> {
    const planned = this.preview();
    const result = planned.status === 'ok' ? await this.write() : planned;
    const { record, transcript } = this;
    // A continued chat is mirrored too, or the script would overwrite it.
    if (transcript && record)
      this.manifests.mirror('chats', transcript, { dest: record.dest, session_id: record.sessionId, cwd: record.cwd });
    return result;
  }

  private async write(): Promise<Result> {
    const { manifests, listing, sessionId, transcript, record } = this;
    const { host } = manifests;
    const stamp = listing.stamp();
    const session = await listing.load(NO_PROGRESS);
    const cwd = workingDirectory(session.project, host.home, host);
    const dest = transcriptPath(host, cwd, sessionId);
    let lines: string[];
    try {
      ({ lines } = transcriptOf(session, sessionId, cwd, host.now()));
    } catch (error) {
      if (error instanceof NothingToContinue) return skip('holds no message');
      throw error;
    }
    const words = sha256(lines.map((line) => line.replace(/"timestamp":"[^"]*"/, '')));
    if (record?.words === words && this.isInPlace()) {
      record.stamp = stamp;
      manifests.save();
      return skip('unchanged');
    }

    const copies = this.copies();
    const hashes = [sha256(lines), ...copies.flatMap(({ by, hash }) => (by === 'us' && hash) || [])];
    // A copy of the user's must not be recorded as ours, so that is checked first.
    if (copies.some(({ by }) => by === 'user')) return CONTINUED;
    manifests.own.chats[this.key] = { dest, hashes, sessionId, cwd, title: listing.title, stamp, words, transcript };
    manifests.save();
    writeAtomically(dest, lines, {
      beforeReplace: () => {
        if (this.copies().some(({ by }) => by === 'user'))
          throw new UserError('it was continued in Claude Code just now.');
      },
    });
    for (const { path } of copies) if (path !== dest) rmSync(path);
    const verb = copies.some(({ by }) => by === 'script') ? 'repaired' : copies.length ? 'updated' : 'migrated';
    const damage = session.warnings.length ? `, with damage: ${session.warnings[0]}` : '';
    return ok(`${verb} as ${sessionId}${damage}`);
  }
}

export const chatItems = (listings: Listing[], manifests: Manifests): Item[] =>
  listings.map((listing) => new Chat(listing, manifests));
