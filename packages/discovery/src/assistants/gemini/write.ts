import { commandTextIn, type Fields, type Session } from '@vibe-replay/model';
import { pathsOf, sha256 } from '@vibe-replay/platform';
import type { Transcript, Writer } from '../../kit/abilities.ts';
import { conversationOf, lineOf, type TimedMessage, uuidOf } from '../../kit/conversation/conversation.ts';
import { copyFile } from '../../kit/conversation/copy-file.ts';
import type { ImageLimits } from '../../kit/conversation/image-limits.ts';
import { DIGEST_MARK, markOf, originOf } from '../../kit/conversation/marks.ts';
import { resumeArguments } from './places.ts';
import { projectFolderOf } from './project-folder.ts';

/** A request may have 20 MB. https://ai.google.dev/gemini-api/docs/image-understanding */
const imageLimits: ImageLimits = { megabytes: 7, totalMegabytes: 18, gifs: 'none' };

/** The client takes a prompt that opens like this for a command or for its own, and drops it on resuming. */
const DROPPED = /^\s*(?:[/?]|<(?:session|hook)_context>)/;

function contentOf({ role, text, images }: TimedMessage): Fields {
  if (role === 'assistant') return { type: 'gemini', content: text };
  const pictures = images.map(({ mediaType, data }) => ({ inlineData: { mimeType: mediaType, data } }));
  const parts = [...(text ? [{ text }] : []), ...pictures];
  if (!DROPPED.test(text)) return { type: 'user', content: parts };
  return { type: 'user', content: [{ text: '[The user wrote]\n' }, ...parts], displayContent: [{ text }] };
}

/** A session as a chat that Gemini CLI resumes in `cwd`. */
function transcriptOf(session: Session, sessionId: string, cwd: string, now: number): Transcript {
  const whereInFull = `session-*-${sessionId.slice(0, 8)}.jsonl, in Gemini CLI's chats folder`;
  const { earlier, digest, tail, about } = conversationOf(session, { cwd, now, imageLimits, whereInFull });
  const idAt = (time: string): string => uuidOf(`${sessionId} ${time}`);
  const recordOf = (message: TimedMessage, mark = markOf(message)): Fields => ({
    id: idAt(message.time),
    timestamp: message.time,
    ...contentOf(message),
    ...mark,
  });
  const header = {
    sessionId,
    projectHash: sha256(cwd),
    startTime: about.startedAt,
    // The client deletes a chat as soon as this is 30 days old.
    lastUpdated: new Date(now).toISOString(),
    kind: 'main',
    summary: about.title,
    ...originOf(session),
  };
  const records: Fields[] = [header, ...earlier.map((message) => recordOf(message))];
  if (digest)
    records.push(recordOf({ ...digest, role: 'user', images: [], step: '' }, DIGEST_MARK), {
      $patch: { removeIds: earlier.map(({ time }) => idAt(time)) },
    });
  return { lines: [...records, ...tail.map((message) => recordOf(message))].map(lineOf), ...about };
}

export const writer: Writer = {
  idFrom: (seed) => uuidOf(`gemini ${seed}`),
  transcriptOf,
  placementOf({ id, lines, startedAt }, cwd, host) {
    const folder = projectFolderOf(cwd, host);
    const name = `session-${startedAt.slice(0, 16).replace(':', '-')}-${id.slice(0, 8)}.jsonl`;
    const path = pathsOf(host).join(folder.path, 'chats', name);
    const file = copyFile(path, lines, { hasClock: true });
    function write(): void {
      folder.claim();
      file.write();
    }
    return { path, command: commandTextIn(cwd, resumeArguments(id)), isTaken: file.isTaken, write };
  },
};
