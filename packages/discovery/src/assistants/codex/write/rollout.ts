import type { Fields, Session } from '@vibe-replay/model';
import type { Transcript } from '../../../kit/abilities.ts';
import { conversationOf, lineOf, type TimedMessage } from '../../../kit/conversation/conversation.ts';
import { dataUrlOf, type ImageLimits } from '../../../kit/conversation/image-limits.ts';
import { DIGEST_MARK, markOf } from '../../../kit/conversation/marks.ts';
import { COPY_VERSION } from '../records.ts';

/** A request may have 50 MB or more. https://developers.openai.com/api/docs/guides/images-vision */
const imageLimits: ImageLimits = { megabytes: 20, totalMegabytes: 40, gifs: 'still' };

const recordOf = (timestamp: string, type: string, payload: Fields): string => lineOf({ timestamp, type, payload });

function itemOf({ role, text, images }: Pick<TimedMessage, 'role' | 'text' | 'images'>): Fields {
  const content = [
    ...images.map((image) => ({ type: 'input_image', image_url: dataUrlOf(image) })),
    ...(text ? [{ type: role === 'user' ? 'input_text' : 'output_text', text }] : []),
  ];
  return { type: 'message', role, content };
}

/** Codex keeps a message twice: once for the model, and once for the screen. */
function recordsOf(message: TimedMessage): string[] {
  const { role, text, images, time } = message;
  const shown = role === 'user' ? { type: 'user_message', images: images.map(dataUrlOf) } : { type: 'agent_message' };
  return [
    recordOf(time, 'response_item', { ...itemOf(message), ...markOf(message) }),
    recordOf(time, 'event_msg', { ...shown, message: text, ...markOf({}) }),
  ];
}

/** A session as a rollout that Codex resumes in `cwd`. It names no model, so the user's own is used. */
export function rolloutOf(session: Session, id: string, cwd: string, now: number, provider: string): Transcript {
  const whereInFull = `rollout-*-${id}.jsonl, below Codex's sessions folder`;
  const { earlier, digest, tail, about } = conversationOf(session, { cwd, now, imageLimits, whereInFull });
  const { startedAt: timestamp, title } = about;
  const git = session.branch ? { branch: session.branch } : undefined;
  // The picker shows only threads whose source is one that a person types in.
  const meta = { id, timestamp, cwd, originator: 'vibe-replay', source: 'cli', git };
  const compacted = digest && {
    message: digest.text,
    replacement_history: [itemOf({ role: 'user', text: digest.text, images: [] })],
  };
  const lines = [
    recordOf(timestamp, 'session_meta', { ...meta, model_provider: provider, cli_version: COPY_VERSION + session.id }),
    recordOf(timestamp, 'event_msg', { type: 'thread_name_updated', thread_id: id, thread_name: title }),
    ...earlier.flatMap(recordsOf),
    ...(digest ? [recordOf(digest.time, 'compacted', { ...compacted, ...DIGEST_MARK })] : []),
    ...tail.flatMap(recordsOf),
  ];
  return { lines, ...about };
}
