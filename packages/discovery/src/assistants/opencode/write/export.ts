/** A session as the JSON that OpenCode imports. Each major version refuses the other's. */

import type { Fields, Session } from '@vibe-replay/model';
import { sha256 } from '@vibe-replay/platform';
import type { Transcript } from '../../../kit/abilities.ts';
import {
  type Conversation,
  conversationOf,
  type TimedMessage,
  wellFormedJson,
} from '../../../kit/conversation/conversation.ts';
import { dataUrlOf, type ImageLimits } from '../../../kit/conversation/image-limits.ts';
import { DIGEST_MARK, markOf, originOf } from '../../../kit/conversation/marks.ts';
import type { Client } from './client.ts';

/** OpenCode may call any vendor's model, so each limit is the lowest of Anthropic's, OpenAI's and Google's. */
const imageLimits: ImageLimits = { megabytes: 5, totalMegabytes: 18, pixelsPerSide: 8000, gifs: 'none' };

const NO_USAGE = { cost: 0, tokens: { input: 0, output: 0, reasoning: 0, cache: { read: 0, write: 0 } } };
/** No model wrote these replies here. */
const NO_MODEL = { providerID: 'vibe-replay', modelID: 'copy' };
const agent = 'build';

/** The client sorts by id in places. Its own open with the clock, and these come before them all. */
const idAt = (kind: 'msg' | 'prt', sessionID: string, index: number): string =>
  `${kind}_${index.toString(16).padStart(12, '0')}${sha256(sessionID).slice(0, 14)}`;

function version1({ earlier, digest, tail }: Conversation, sessionID: string, cwd: string, client: Client): Fields[] {
  const messages: Fields[] = [];
  let partCount = 0;
  let parentID = '';
  function add(role: TimedMessage['role'], time: string, contents: Fields[], summary?: true): void {
    const id = idAt('msg', sessionID, messages.length);
    const created = Date.parse(time);
    if (role === 'user') parentID = id;
    const reply = {
      parentID,
      ...NO_MODEL,
      mode: agent,
      path: { cwd, root: cwd },
      ...NO_USAGE,
      finish: 'stop',
      summary,
    };
    // The client goes on with the model that the last prompt names.
    const own =
      role === 'user'
        ? { time: { created }, model: client.model ?? NO_MODEL }
        : { time: { created, completed: created }, ...reply };
    const parts = contents.map((part) => ({
      id: idAt('prt', sessionID, partCount++),
      sessionID,
      messageID: id,
      ...part,
    }));
    messages.push({ info: { id, sessionID, role, agent, ...own }, parts });
  }
  function addMessage(message: TimedMessage): void {
    const { role, time, text, images } = message;
    const files = images.map((image) => ({ type: 'file', mime: image.mediaType, url: dataUrlOf(image) }));
    add(role, time, [{ type: 'text', text, metadata: markOf(message) }, ...files]);
  }

  earlier.forEach(addMessage);
  if (digest) {
    add('user', digest.startedAt, [{ type: 'compaction', auto: false }]);
    add('assistant', digest.time, [{ type: 'text', text: digest.text, metadata: DIGEST_MARK }], true);
  }
  tail.forEach(addMessage);
  return messages;
}

function version2({ earlier, digest, tail }: Conversation, sessionID: string): Fields[] {
  function messageOf(message: TimedMessage): Fields {
    const { role: type, text, images } = message;
    const created = Date.parse(message.time);
    const metadata = markOf(message);
    const files = images.map(({ mediaType, data }) => ({ mime: mediaType, data, source: { type: 'inline' } }));
    if (type === 'user') return { type, metadata, time: { created }, text, files };
    const model = { id: NO_MODEL.modelID, providerID: NO_MODEL.providerID };
    const content = [{ type: 'text', text }];
    return { type, metadata, time: { created, completed: created }, agent, model, content, finish: 'stop' };
  }
  const compaction = digest && {
    type: 'compaction',
    metadata: DIGEST_MARK,
    time: { created: Date.parse(digest.time) },
    status: 'completed',
    reason: 'manual',
    summary: digest.text,
    recent: '',
  };
  const messages = [...earlier.map(messageOf), ...(compaction ? [compaction] : []), ...tail.map(messageOf)];
  return messages.map((message, index) => ({ id: idAt('msg', sessionID, index), ...message }));
}

/** One JSON document: the session on its first line, a line for each message, and one that closes it. */
export function exportOf(session: Session, id: string, cwd: string, now: number, client: Client): Transcript {
  const whereInFull = `which "opencode ${client.major === 1 ? '' : 'session '}export ${id}" prints`;
  const conversation = conversationOf(session, { cwd, now, imageLimits, whereInFull });
  const { title, startedAt } = conversation.about;
  const place =
    client.major === 1
      ? { slug: id, version: 'vibe-replay', directory: cwd }
      : { location: { directory: cwd }, ...NO_USAGE };
  // The import finds the project itself. The picker shows only what was updated lately.
  const time = { created: Date.parse(startedAt), updated: now };
  const info = { id, projectID: 'global', title, ...place, time, metadata: originOf(session) };
  const messages = client.major === 1 ? version1(conversation, id, cwd, client) : version2(conversation, id);
  const lines = [
    `{"info":${wellFormedJson(info)},"messages":[\n`,
    ...messages.map((message, index) => `${index ? ',' : ''}${wellFormedJson(message)}\n`),
    ']}\n',
  ];
  return { lines, ...conversation.about };
}
