import { type Fields, oneLine, type Session } from '@vibe-replay/model';
import type { Transcript, Writer } from '../../kit/abilities.ts';
import {
  conversationOf,
  idOf,
  lineOf,
  type TimedMessage,
  tokensIn,
  uuidOf,
} from '../../kit/conversation/conversation.ts';
import { copyFile } from '../../kit/conversation/copy-file.ts';
import type { ImageLimits } from '../../kit/conversation/image-limits.ts';
import { originOf } from '../../kit/conversation/marks.ts';
import { resumeCommand, transcriptPath } from './locate.ts';

/** A request may have 32 MB. https://platform.claude.com/docs/en/build-with-claude/vision */
const imageLimits: ImageLimits = { megabytes: 5, totalMegabytes: 20, pixelsPerSide: 8000, gifs: 'all' };

function bodyOf({ role, text, images }: TimedMessage, uuid: string): Fields {
  const content = [
    ...images.map(({ mediaType, data }) => ({
      type: 'image',
      source: { type: 'base64', media_type: mediaType, data },
    })),
    ...(text ? [{ type: 'text', text }] : []),
  ];
  if (role === 'user') return { role, content: images.length ? content : text };
  // A real model's name would switch the resumed session to it, and real usage would trigger a compaction.
  return {
    id: `msg_${uuid.replaceAll('-', '')}`,
    type: 'message',
    role,
    model: '<synthetic>',
    content,
    stop_reason: 'end_turn',
    stop_sequence: null,
    usage: { input_tokens: 0, output_tokens: 0 },
  };
}

/** A session as a file that Claude Code resumes in `cwd`. */
function transcriptOf(session: Session, sessionId: string, cwd: string, now: number): Transcript {
  const whereInFull = `${sessionId}.jsonl, in Claude Code's projects folder`;
  const { earlier, digest, tail, about } = conversationOf(session, { cwd, now, imageLimits, whereInFull });
  const shared = {
    isSidechain: false,
    userType: 'external',
    entrypoint: 'cursor-migrated',
    cwd,
    sessionId,
    gitBranch: session.branch ?? undefined,
  };
  const lines: string[] = [];
  let leafUuid: string | null = null;
  const chain = (timestamp: string, record: (uuid: string) => Fields): void => {
    const uuid = uuidOf(`${sessionId} ${lines.length}`);
    const origin = lines.length ? {} : originOf(session);
    lines.push(lineOf({ parentUuid: leafUuid, ...shared, uuid, timestamp, ...origin, ...record(uuid) }));
    leafUuid = uuid;
  };
  const addMessage = (message: TimedMessage): void => {
    const { role, carries, time } = message;
    const origin = role === 'user' && !carries ? { kind: 'human' } : undefined;
    chain(time, (uuid) => ({ type: role, origin, carries, message: bodyOf(message, uuid) }));
  };

  earlier.forEach(addMessage);
  if (digest) {
    const compactMetadata = {
      trigger: 'manual',
      preTokens: tokensIn(earlier),
    };
    const boundary = {
      type: 'system',
      subtype: 'compact_boundary',
      content: 'Conversation compacted',
      level: 'info',
      compactMetadata,
    };
    chain(digest.startedAt, () => ({ ...boundary, parentUuid: null, logicalParentUuid: leafUuid }));
    chain(digest.time, () => ({
      type: 'user',
      isCompactSummary: true,
      isVisibleInTranscriptOnly: true,
      message: { role: 'user', content: digest.text },
    }));
  }
  tail.forEach(addMessage);

  const queue = (operation: string, timestamp: string | undefined): string =>
    lineOf({ type: 'queue-operation', operation, timestamp, sessionId });
  const prompt = [...earlier, ...tail].findLast(({ role, carries }) => role === 'user' && !carries);
  const lastPrompt = oneLine(prompt?.text ?? '', 200);
  // Claude Code's session picker reads only the start and the end of a file, so the title goes last.
  lines.unshift(queue('enqueue', about.startedAt));
  lines.push(
    lineOf({ type: 'custom-title', customTitle: about.title, sessionId }),
    lineOf({ type: 'last-prompt', lastPrompt, leafUuid, sessionId }),
    queue('dequeue', (tail.at(-1) ?? digest)?.time),
  );
  return { lines, ...about };
}

export const writer: Writer = {
  idFrom: idOf,
  transcriptOf,
  placementOf({ id, lines }, cwd, host) {
    const path = transcriptPath(host, cwd, id);
    return { path, command: resumeCommand(cwd, id), ...copyFile(path, lines) };
  },
};
