import { fields, isoTime, parseJson, string } from '@vibe-replay/model';
import { decode, type Host } from '@vibe-replay/platform';
import { BRANCH, REFS } from './locate.ts';
import { git, Objects } from './objects.ts';

/** One session as a checkpoint has it. */
export interface Copy {
  checkpoint: string;
  sessionId: string;
  time: string;
  /** The hashes of its transcript's pieces, in order. */
  pieces: string[];
  /** Null if the clone lacks a piece. */
  size: number | null;
}

export interface Survey {
  objects: Objects;
  copies: Copy[];
  /** The checkpoints of which the clone has too little to tell what they hold. */
  absent: Set<string>;
}

/** A line for each ref that has checkpoints: its commit, a space and its name. */
export function checkpointRefs(host: Host, common: string): string[] {
  const patterns = [`refs/heads/${BRANCH}`, `refs/remotes/*/${BRANCH}`, REFS];
  const refs = git(host, common, ['for-each-ref', '--format=%(objectname) %(refname)', ...patterns]);
  return refs.split('\n').filter(Boolean);
}

/** Early versions of Entire put the day before the assistant's id. */
const withoutDay = (id: string): string => id.replace(/^\d{4}-\d\d-\d\d-/, '');

/** Every copy of a session in these refs, without reading any transcript. */
export function survey(host: Host, common: string, refs: string[]): Survey {
  const tips = refs.map((line) => line.split(' '));
  const commits = tips.map(([commit = '']) => commit);
  const objects = new Objects(host, common, commits);
  const absent = new Set<string>();
  const folders: { checkpoint: string; metadata: string; pieces: string[] }[] = [];

  const entriesOf = (tree: string, checkpoint: string): [name: string, hash: string][] => {
    const entries = objects.entriesOf(tree);
    if (!entries) absent.add(checkpoint);
    return [...(entries ?? [])];
  };
  /** Each session has a numbered folder. Early versions kept one in the checkpoint's own. */
  const addFolder = (tree: string, checkpoint: string): void => {
    const entries = entriesOf(tree, checkpoint);
    const metadata = entries.find(([name]) => name === 'metadata.json')?.[1];
    const pieces = entries.filter(([name]) => /^full\.jsonl(?:\.\d{3})?$/.test(name)).map(([, hash]) => hash);
    if (metadata && objects.sizeOf(metadata) === undefined) absent.add(checkpoint);
    else if (metadata) folders.push({ checkpoint, metadata, pieces });
    for (const [name, hash] of entries) if (/^\d+$/.test(name)) addFolder(hash, checkpoint);
  };

  for (const [commit = '', ref = ''] of tips) {
    const tree = objects.treeOf(commit);
    if (ref.startsWith(REFS)) addFolder(tree, ref.slice(ref.lastIndexOf('/') + 1));
    else
      for (const [head, shard] of entriesOf(tree, ref).filter(([name]) => /^[0-9a-f]{2}$/.test(name)))
        for (const [rest, folder] of entriesOf(shard, head)) addFolder(folder, head + rest);
  }

  const contents = new Map(objects.read([...new Set(folders.map(({ metadata }) => metadata))]));
  const copies = folders.flatMap(({ checkpoint, metadata, pieces }) => {
    const { session_id, created_at } = fields(parseJson(decode(contents.get(metadata) ?? Buffer.of())));
    // A transcript whose metadata is damaged is still read.
    const sessionId = string(session_id) || pieces[0];
    const size = pieces.reduce((sum, hash) => sum + (objects.sizeOf(hash) ?? Number.NaN), 0);
    if (!sessionId) return [];
    const time = isoTime(created_at) ?? '';
    return { checkpoint, sessionId: withoutDay(sessionId), time, pieces, size: Number.isNaN(size) ? null : size };
  });
  return { objects, copies, absent };
}

/** The ids of the sessions in each checkpoint of a repository. */
export function sessionsByCheckpoint(host: Host, common: string): Map<string, string[]> {
  const refs = checkpointRefs(host, common);
  const sessions = new Map<string, string[]>();
  for (const { checkpoint, sessionId } of refs.length ? survey(host, common, refs).copies : [])
    sessions.set(checkpoint, [...new Set(sessions.get(checkpoint)).add(sessionId)]);
  return sessions;
}
