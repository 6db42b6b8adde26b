import { join } from 'node:path';
import { scratch, writeDatabase } from '../../testing.ts';

export const FOLDER = '.local/share/opencode';
export const DATABASE = `${FOLDER}/opencode.db`;
const SCHEMA = `CREATE TABLE session (id, parent_id, directory, title, time_created, revert);
  CREATE TABLE message (id, session_id, time_created, data);
  CREATE TABLE part (id, message_id, session_id, time_created, data);
  CREATE TABLE session_message (session_id); CREATE TABLE account (token)`;

export const text = (words, more = {}) => ({ type: 'text', text: words, ...more });
export const user = (...parts) => ({ role: 'user', parts });
export const step = (...parts) => ({ role: 'assistant', parts });
export const tool = (name, input, metadata = {}, more = {}) => ({
  type: 'tool',
  tool: name,
  state: { status: 'completed', input, output: '', metadata, ...more },
});

/** Gives ids and times. The ids fall as time passes, as they do when the clock in them wraps round. */
export const stored = (sessions) =>
  Object.entries(sessions).map(([id, { messages, ...info }]) => ({
    info: { id, directory: '/srv/app', title: 'New session - 2026-01-01T00:00:00.000Z', time: { created: 1 }, ...info },
    messages: messages.map(({ parts, ...data }, index) => ({
      info: { id: `${id}.${99 - index}`, sessionID: id, time: { created: 1000 + index }, ...data },
      parts: parts.map((part, place) => ({
        id: `${id}.${99 - index}.${place}`,
        sessionID: id,
        messageID: 'm',
        ...part,
      })),
    })),
  }));

export async function homeWith(sessions, more = {}) {
  const home = scratch();
  const all = stored(sessions);
  const messages = all.flatMap((session) => session.messages);
  await writeDatabase(join(home, DATABASE), SCHEMA, {
    session: all.map(({ info }) => [
      info.id,
      info.parentID ?? null,
      info.directory,
      info.title,
      info.time.created,
      info.revert ?? null,
    ]),
    message: messages.map(({ info }) => [info.id, info.sessionID, info.time.created, info]),
    part: messages.flatMap(({ info, parts }) => parts.map((part) => [part.id, info.id, info.sessionID, null, part])),
    ...more,
  });
  return home;
}

export const storageWith = (sessions) =>
  Object.fromEntries(
    stored(sessions)
      .flatMap(({ info, messages }) => [
        ['session/project', info],
        ...messages.flatMap((message) => [
          [`message/${info.id}`, message.info],
          ...message.parts.map((part) => [`part/${message.info.id}`, part]),
        ]),
      ])
      .map(([folder, item]) => [`${FOLDER}/storage/${folder}/${item.id}.json`, JSON.stringify(item, null, 2)]),
  );
