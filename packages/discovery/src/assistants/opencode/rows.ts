import { fields, grouped, isFields, isoTime, parseJson, string } from '@vibe-replay/model';
import type { Cell, Query } from '@vibe-replay/platform';
import { decode } from '@vibe-replay/platform';
import { type Info, type Item, infoOf, type Message } from './records.ts';
import { fromVersion2 } from './version-2.ts';

/** The database holds access tokens too, so only these tables are ever read. */
const TABLES = ['session', 'message', 'part', 'session_v2', 'session_message'] as const;

type Table = (typeof TABLES)[number];

/** A running step changes parts of the last reply, which queued prompts may follow. */
const OPEN_MESSAGES = 4;

const jsonIn = (cell: Cell | undefined): unknown => parseJson(cell instanceof Uint8Array ? decode(cell) : string(cell));

function itemOf([id, created, cell]: Cell[]): Item {
  const data = jsonIn(cell);
  return {
    id: String(id),
    time: isoTime(created ?? fields(fields(data).time).created),
    data: isFields(data) ? data : null,
  };
}

/** The rows of one commit. */
export class Rows {
  private readonly columns: Map<string, Set<Cell | undefined>>;

  constructor(private readonly query: Query) {
    const namesIn = (table: string): Cell[] => query('SELECT name FROM pragma_table_info(?)', table).flat();
    this.columns = new Map(TABLES.map((table) => [table, new Set(namesIn(table))]));
  }

  /** Columns vary by version: one that is missing reads as NULL. */
  private select(table: Table, ...names: string[]): string {
    return names.map((name) => (this.has(table, name) ? name : `NULL AS ${name}`)).join(', ');
  }

  private has(table: string, ...names: string[]): boolean {
    return names.every((name) => this.columns.get(table)?.has(name));
  }

  get isStore(): boolean {
    return this.hasVersion1 || this.hasVersion2;
  }

  get hasVersion2(): boolean {
    return this.has('session_v2', 'id') && this.has('session_message', 'id', 'session_id', 'type', 'seq', 'data');
  }

  private get hasVersion1(): boolean {
    return (
      this.has('session', 'id') &&
      this.has('message', 'id', 'session_id', 'data') &&
      this.has('part', 'id', 'message_id', 'session_id', 'data')
    );
  }

  /** An upgrade copies sessions to the new tables. The old rows say more about files, so they serve until it is continued. */
  infos(): Info[] {
    const infos = new Map((this.hasVersion1 ? this.infosIn('session') : []).map((info) => [info.id, info]));
    for (const info of this.hasVersion2 ? this.infosIn('session_v2') : []) {
      const oldTime = infos.get(info.id)?.updatedAt;
      if (!oldTime || oldTime < (info.updatedAt ?? '')) infos.set(info.id, { ...info, isVersion2: true });
    }
    return [...infos.values()];
  }

  private infosIn(table: Table): Info[] {
    const names = ['id', 'parent_id', 'directory', 'title', 'version', 'time_created', 'time_updated', 'revert'];
    const columns = this.select(table, ...names, 'fork_session_id', 'metadata');
    return this.query(`SELECT ${columns} FROM ${table} WHERE id IS NOT NULL ORDER BY id`).map(
      ([id, parentID, directory, title, version, created, updated, revert, sessionID, metadata]) => {
        const plain = { parentID, directory, title, version, time: { created, updated }, fork: { sessionID } };
        return infoOf(String(id), { ...plain, revert: jsonIn(revert), metadata: jsonIn(metadata) });
      },
    );
  }

  messagesOf(info: Info, limit = -1): Message[] {
    if (!info.isVersion2) return this.messagesWithParts(info.id, limit);
    const columns = this.select('session_message', 'id', 'time_created', 'data', 'type');
    const rows = this.query(
      `SELECT ${columns} FROM session_message WHERE session_id = ? ORDER BY seq LIMIT ?`,
      info.id,
      limit,
    );
    const items = rows.map((row) => {
      const item = itemOf(row);
      return { ...item, data: item.data && { ...item.data, type: row[3] } };
    });
    return fromVersion2(items);
  }

  /** Ids hold too little of the clock to give the order alone. */
  private messagesWithParts(id: string, limit: number): Message[] {
    const item = (table: Table): string => this.select(table, 'id', 'time_created', 'data');
    const inOrder = 'ORDER BY time_created, id';
    const own = `SELECT ${item('message')} FROM message WHERE session_id = ?1 ${inOrder} LIMIT ?2`;
    const rows = this.query(
      `SELECT ${item('part')}, message_id FROM part WHERE message_id IN (SELECT id FROM (${own})) ${inOrder}`,
      id,
      limit,
    );
    const parts = grouped(rows, (row) => row[3]);
    return this.query(own, id, limit).map((row) => ({ ...itemOf(row), parts: (parts.get(row[0]) ?? []).map(itemOf) }));
  }

  /** Changes with a session's messages and parts, and is null if it has none. Most of a store is parts, so few are read. */
  stampOf({ id, isVersion2 }: Info): string | null {
    const updated = (table: Table): string =>
      `total(${this.has(table, 'time_updated') ? 'time_updated' : 'length(data)'})`;
    if (isVersion2) {
      const sql = `SELECT count(*), ${updated('session_message')} FROM session_message WHERE session_id = ?`;
      const [figures = []] = this.query(sql, id);
      return figures[0] ? figures.join(':') : null;
    }
    const newest = `SELECT ${this.select('message', 'id', 'time_created')} FROM message WHERE session_id = ?1
      ORDER BY time_created DESC, id DESC LIMIT ${OPEN_MESSAGES}`;
    const [figures = []] = this.query(
      `SELECT count(*), ${updated('message')}, (SELECT count(*) FROM part WHERE session_id = ?1),
        (SELECT ${updated('part')} FROM part WHERE message_id IN (SELECT id FROM (${newest})))
      FROM message WHERE session_id = ?1`,
      id,
    );
    return figures[0] ? figures.join(':') : null;
  }

  /** Whether a session has messages in the table of version 2, though the rest of that layout is not as we know it. */
  isInNewerFormat(id: string): boolean {
    return (
      this.has('session_message', 'session_id') &&
      this.query('SELECT 1 FROM session_message WHERE session_id = ? LIMIT 1', id).length > 0
    );
  }
}
