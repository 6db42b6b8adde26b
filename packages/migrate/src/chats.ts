import { rmSync } from 'node:fs';
import { claudeCode, type Listing, NO_PROGRESS, sessionKey, type Transcript } from '@vibe-replay/discovery';
import { idOf, NothingToContinue } from '@vibe-replay/discovery/conversation';
import { UserError } from '@vibe-replay/model';
import { sha256, statOf, writeAtomically } from '@vibe-replay/platform';
import { copiesOf, isSameEntry } from './copies.ts';
import { workingDirectory } from './install.ts';
import { type Item, ok, type Result, skip } from './item.ts';
import type { ChatRecord, Manifests } from './manifest.ts';
import { isReadByScript, isWrittenByScript } from './python-script.ts';

const CONTINUED = skip('continued in Claude Code, and left as it is');

export class Chat implements Item {
  readonly kind = 'chat';
  readonly name: string;
  private readonly key: string;
  /** The file by which the Python script knows this chat. */
  private readonly transcript: string | null;

  constructor(
    private readonly listing: Listing,
    private readonly manifests: Manifests,
  ) {
    this.name = listing.title;
    this.key = sessionKey(listing);
    this.transcript = listing.paths?.find(isReadByScript) ?? null;
  }

  private get record(): ChatRecord | undefined {
    return this.manifests.own.chats[this.key];
  }

  private get sessionId(): string {
    const { record, manifests, transcript, key } = this;
    return record?.sessionId ?? manifests.script.sessionIdOf(transcript) ?? idOf(transcript ?? key);
  }

  private copies(): { path: string; by: 'us' | 'script' | 'user'; hash: string }[] {
    return copiesOf(this.manifests.host, this.sessionId).map(({ path, hash }) => {
      const by = this.record?.hashes.includes(hash) ? 'us' : hash && isWrittenByScript(path) ? 'script' : 'user';
      return { path, hash, by };
    });
  }

  /** Whether the one copy on disk is the last that we wrote. */
  private isInPlace(copies: { path: string; hash: string }[]): boolean {
    const { record } = this;
    return (
      !!record &&
      copies.length > 0 &&
      copies.every(({ path, hash }) => hash === record.hashes[0] && isSameEntry(path, record.dest))
    );
  }

  async preview(): Promise<Result> {
    const copies = this.copies();
    if (copies.some(({ by }) => by === 'user')) return CONTINUED;
    if (copies.some(({ by }) => by === 'script')) return ok('repair the script’s copy');
    if (!copies.length) return ok('new');
    return this.record?.stamp === this.listing.stamp() && this.isInPlace(copies) ? skip('unchanged') : ok('update');
  }

  async run(): Promise<Result> {
    const planned = await this.preview();
    const result = planned.status === 'ok' ? await this.write() : planned;
    const { record, transcript } = this;
    // A continued chat is mirrored too, or the script would overwrite it.
    if (transcript && record)
      this.manifests.script.mirror('chats', transcript, {
        dest: record.dest,
        session_id: record.sessionId,
        cwd: record.cwd,
      });
    return result;
  }

  private async write(): Promise<Result> {
    const { manifests, listing, sessionId, transcript, record } = this;
    const { host } = manifests;
    const stamp = listing.stamp();
    const session = await listing.load(NO_PROGRESS);
    const cwd = workingDirectory(session.project, host.home, host);
    const writer = await claudeCode.writer();
    let converted: Transcript;
    try {
      converted = writer.transcriptOf(session, sessionId, cwd, host.now());
    } catch (error) {
      if (error instanceof NothingToContinue) return skip('holds no message');
      throw error;
    }
    const { lines, tokens } = converted;
    const { path: dest, command } = writer.placementOf({ ...converted, id: sessionId }, cwd, host);
    const copies = this.copies();
    const words = sha256(lines.map((line) => line.replace(/"timestamp":"[^"]*"/, '')));
    if (record?.words === words && this.isInPlace(copies)) {
      record.stamp = stamp;
      record.from = listing.path;
      manifests.save();
      return skip('unchanged');
    }

    const hashes = [sha256(lines), ...copies.flatMap(({ by, hash }) => (by === 'us' && hash) || [])];
    // A copy of the user's must not be recorded as ours, so that is checked first.
    if (copies.some(({ by }) => by === 'user')) return CONTINUED;
    // A chat that was rewound shrinks too, but is still read whole from the same file.
    if (record && copies.length && tokens < record.tokens && (listing.path !== record.from || session.warnings.length))
      return skip('part of its source is gone or unreadable, so the fuller copy is kept');
    const { title, path: from } = listing;
    manifests.own.chats[this.key] = { dest, hashes, sessionId, cwd, title, stamp, words, transcript, from, tokens };
    manifests.save();
    writeAtomically(dest, lines, {
      beforeReplace: () => {
        if (this.copies().some(({ by }) => by === 'user'))
          throw new UserError('it was continued in Claude Code just now.');
      },
    });
    for (const { path } of copies) if (!isSameEntry(path, dest)) rmSync(path, { force: true });
    const verb = copies.some(({ by }) => by === 'script') ? 'repaired' : copies.length ? 'updated' : 'migrated';
    const damage = session.warnings.length ? `, with damage: ${session.warnings[0]}` : '';
    const missing = statOf(cwd) ? '' : ', but its folder is not here';
    return { ...ok(`${verb}${missing}${damage}`), command };
  }
}
