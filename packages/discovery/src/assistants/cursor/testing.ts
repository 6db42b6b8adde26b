import { deepStrictEqual } from 'node:assert';
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { BinaryWriter, WireType } from '@bufbuild/protobuf/wire';
import { findSessions } from '@vibe-replay/catalogue';
import { NO_PROGRESS } from '../../kit/source.ts';
import { addShellActions } from '../../shell/session.ts';
import { hostAt, scratch, writeDatabase } from '../../testing.ts';
import { cursor } from './index.ts';

export const USER = '.config/Cursor/User';
export const GLOBAL = `${USER}/globalStorage/state.vscdb`;

export const EDITOR_SCHEMA = `CREATE TABLE ItemTable (key TEXT UNIQUE ON CONFLICT REPLACE, value BLOB);
  CREATE TABLE cursorDiskKV (key TEXT UNIQUE ON CONFLICT REPLACE, value BLOB);`;
const HEADERS_SCHEMA = `CREATE TABLE composerHeaders (composerId TEXT PRIMARY KEY, workspaceId TEXT, isSubagent INTEGER, value TEXT);`;

export const writeEditor = (home, rows, { items = {}, headers = null, path = GLOBAL } = {}) =>
  writeDatabase(join(home, path), EDITOR_SCHEMA + (headers ? HEADERS_SCHEMA : ''), {
    cursorDiskKV: Object.entries(rows),
    ItemTable: Object.entries({ 'cursorAuth/accessToken': 'LOGIN-TOKEN', ...items }),
    ...(headers && { composerHeaders: headers }),
  });

/** The rows of a chat whose bubbles are b1, b2 and so on. */
export function chatRows(id, bubbles, more = {}) {
  const fullConversationHeadersOnly = bubbles.map((_, index) => ({ bubbleId: `b${index + 1}` }));
  return {
    [`composerData:${id}`]: {
      composerId: id,
      blobEncryptionKey: 'ENCRYPTION-KEY',
      fullConversationHeadersOnly,
      ...more,
    },
    ...Object.fromEntries(
      bubbles.map((bubble, index) => [`bubbleId:${id}:b${index + 1}`, { bubbleId: `b${index + 1}`, ...bubble }]),
    ),
  };
}

export const asked = (text, more = {}) => ({ type: 1, text, ...more });
export const said = (text, more = {}) => ({ type: 2, text, ...more });

export const toolBubble = (name, params, result?, more = {}, bubble = {}) => ({
  type: 2,
  ...bubble,
  toolFormerData: {
    name,
    status: 'completed',
    params: JSON.stringify(params),
    result: result && JSON.stringify(result),
    ...more,
  },
});

/** Encodes `{fieldNumber: value}`. An array repeats the field, and an object is a nested message. */
export function proto(message) {
  const writer = new BinaryWriter();
  for (const [field, values] of Object.entries(message)) {
    for (const value of Array.isArray(values) ? values : [values]) {
      if (typeof value === 'number') writer.tag(Number(field), WireType.Varint).int64(value);
      else {
        const bytes =
          typeof value === 'string' ? Buffer.from(value) : value instanceof Uint8Array ? value : proto(value);
        writer.tag(Number(field), WireType.LengthDelimited).bytes(bytes);
      }
    }
  }
  return Buffer.from(writer.finish());
}

/** Writes a CLI store. `build` is given a function that stores a blob and returns its id, and returns the root. */
export function writeStore(home, id, cwd, build, meta = {}, path?) {
  const blobs = new Map();
  const put = (value) => {
    const bytes = value instanceof Uint8Array ? value : Buffer.from(JSON.stringify(value));
    const digest = createHash('sha256').update(bytes).digest();
    blobs.set(digest.toString('hex'), bytes);
    return digest;
  };
  const latestRootBlobId = put(proto(build(put))).toString('hex');
  const json = JSON.stringify({
    agentId: id,
    latestRootBlobId,
    name: 'New Agent',
    blobEncryptionKey: 'ENCRYPTION-KEY',
    ...meta,
  });
  return writeDatabase(
    path ?? join(home, '.cursor/chats', createHash('md5').update(cwd).digest('hex'), id, 'store.db'),
    'CREATE TABLE blobs (id TEXT PRIMARY KEY, data BLOB); CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT)',
    { blobs: [...blobs].sort(), meta: [['0', Buffer.from(json).toString('hex')]] },
  );
}

export const listed = async (home, more = {}) => (await findSessions(hostAt(home, more))).listings;

/** Reads a chat, and checks that its parts alone give the same, so that every test of reading is one of archiving. */
export async function loaded(home, id?) {
  const listing = (await listed(home)).find((each) => !id || each.id === id);
  const session = await listing.load(NO_PROGRESS);
  const parts = (await listing.parts()).map(({ path, excerpt }) => [
    relative(home, path),
    excerpt ?? readFileSync(path),
  ]);
  const copy = scratch(Object.fromEntries(parts));
  const moved = { description: listing, memo: listing.memo(), mirrored: (path) => join(copy, relative(home, path)) };
  deepStrictEqual(addShellActions(await cursor.reopen(moved, hostAt(copy))), session);
  return session;
}
