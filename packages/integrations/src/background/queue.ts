import { rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { claudeFolder } from '@vibe-replay/discovery';
import { fields, jsonText, parseJson, string } from '@vibe-replay/model';
import { entriesOf, type Host, ownFiles, readSideJson, sha256, writeAtomically } from '@vibe-replay/platform';

/** What a hook was told. It only says what to wait for: sessions are always read from their own files. */
export interface Hint {
  transcript: string | null;
  /** The id of a session that has just ended. */
  ended: string | null;
}

/** Any assistant's payload can reach any hook, since Cursor also runs Claude Code's. */
export function hintOf(payload: string): Hint {
  const { transcript_path, tool_info, hook_event_name, conversation_id, session_id } = fields(parseJson(payload));
  const isEnd = string(hook_event_name)?.toLowerCase() === 'sessionend';
  return {
    transcript: string(transcript_path) ?? string(fields(tool_info).transcript_path),
    ended: isEnd ? (string(conversation_id) ?? string(session_id)) : null,
  };
}

/** The hooks that have fired since the last refresh began. Equal hints share a file. */
export class Queue {
  /** Held by the one process that serves this queue. */
  readonly lock: string;
  private readonly folder: string;

  constructor(host: Host) {
    // A process that was started for one Claude folder does not see another's sessions.
    const own = join(ownFiles(host).cache, 'hooks', sha256(claudeFolder(host)).slice(0, 12));
    this.lock = join(own, 'lock');
    this.folder = join(own, 'queue');
  }

  private files(): string[] {
    return entriesOf(this.folder).filter((path) => !basename(path).startsWith('.'));
  }

  add(hint: Hint): void {
    const text = jsonText(hint);
    writeAtomically(join(this.folder, sha256(text).slice(0, 16)), [text], { isCache: true });
  }

  isEmpty(): boolean {
    return !this.files().length;
  }

  take(): Hint[] {
    return this.files().map((path) => {
      const { transcript, ended } = readSideJson(path);
      rmSync(path, { force: true, recursive: true });
      return { transcript: string(transcript), ended: string(ended) };
    });
  }
}
