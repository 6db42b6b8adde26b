// All that is known of the Python script that people moved from Cursor to Claude Code with before.
// Its manifest is read and kept up to date, so that neither tool migrates again what the other has.
import { statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { claudeFolder } from '@vibe-replay/discovery';
import { type Fields, fields, isFields, jsonText, parseJson, string, UserError } from '@vibe-replay/model';
import { causeOf, type Host, readRecords, readText, statOf, writeAtomically } from '@vibe-replay/platform';

const UUID = /^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;

/** The script reads only `agent-transcripts/<id>/<id>.jsonl`. */
export const isReadByScript = (path: string): boolean =>
  basename(dirname(dirname(path))) === 'agent-transcripts' && basename(path) === `${basename(dirname(path))}.jsonl`;

/** Whether the script wrote every line of a transcript, so that nobody has continued it. */
export function isWrittenByScript(path: string): boolean {
  for (const { record } of readRecords(path, { isRecord: () => false }))
    if (record?.type !== 'queue-operation' && record?.version !== 'migrated-from-cursor') return false;
  return true;
}

/** A file's time of change as Python computes it, since the script compares it with its own result. */
function secondsOf(path: string): number {
  const nanoseconds = statOf(path) ? statSync(path, { bigint: true }).mtimeNs : 0n;
  return Number(nanoseconds / 1_000_000_000n) + Number(nanoseconds % 1_000_000_000n) * 1e-9;
}

export class ScriptManifest {
  readonly path: string;
  /** By the path of each original. Null if the file does not parse, and is left alone. */
  private entries: { chats: Fields; plans: Fields } | null;

  constructor(host: Host) {
    this.path = join(claudeFolder(host), '.cursor-migration-manifest.json');
    const value = statOf(this.path) ? parseJson(this.text()) : {};
    this.entries = isFields(value) ? { ...value, chats: fields(value.chats), plans: fields(value.plans) } : null;
  }

  private text(): string {
    try {
      return readText(this.path);
    } catch (error) {
      throw new UserError(`Cannot read ${this.path}: ${causeOf(error)}.\nMake it readable, or move it away.`);
    }
  }

  get isValid(): boolean {
    return this.entries !== null;
  }

  /** The id that the script gave to its copy of a chat. */
  sessionIdOf(transcript: string | null): string | null {
    const id = string(fields(this.entries?.chats[transcript ?? '']).session_id);
    return id && UUID.test(id) ? id : null;
  }

  /** Where the script copied a plan, and whether it copied another one to the same path. */
  copyOfPlan(source: string): { dest: string | null; isShared: boolean } {
    const plans = this.entries?.plans ?? {};
    const dest = string(fields(plans[source]).dest);
    const sharing = Object.values(plans).filter((entry) => fields(entry).dest === dest);
    return { dest, isShared: sharing.length > 1 };
  }

  /** Tells the script of a file, so that it does not migrate it again; or, with null, that it is gone. */
  mirror(kind: 'chats' | 'plans', source: string, entry: Fields | null): void {
    if (!this.entries) return;
    const mirrored = entry ? { ...entry, mtime: secondsOf(source) } : undefined;
    if (isDeepStrictEqual(this.entries[kind][source], mirrored)) return;
    const entries = { ...this.entries, [kind]: { ...this.entries[kind], [source]: mirrored } };
    writeAtomically(this.path, [`${jsonText(entries, 2)}\n`]);
    this.entries = entries;
  }
}
