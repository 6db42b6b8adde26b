import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import initSqlJs from 'sql.js';

export const FIXTURES = fileURLToPath(new URL('../../../fixtures', import.meta.url));
export const SESSION_ID = '11111111-2222-4333-8444-555555555555';
export const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';

const folders: string[] = [];
export function removeScratch() {
  for (const folder of folders.splice(0)) rmSync(folder, { recursive: true, force: true });
}

// For the browser's tests, whose workers keep a folder from one file to the next.
process.once('exit', removeScratch);

/** A new folder that holds these files. An array is written as JSON Lines. */
export function scratch(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'vibe-replay-'));
  folders.push(folder);
  return writeFiles(folder, files);
}

export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    const lines = (items) =>
      items.map((item) => `${typeof item === 'string' ? item : JSON.stringify(item)}\n`).join('');
    writeFileSync(join(folder, name), Array.isArray(content) ? lines(content) : content);
  }
  return folder;
}

/** Writes a real SQLite file, with these rows in each table. Objects are stored as JSON text. */
export async function writeDatabase(path, schema, tables) {
  const database = new (await initSqlJs()).Database();
  database.run(schema);
  const cell = (value) =>
    typeof value === 'object' && value && !(value instanceof Uint8Array) ? JSON.stringify(value) : value;
  for (const [table, rows] of Object.entries(tables)) {
    for (const row of rows) database.run(`INSERT INTO ${table} VALUES (${row.map(() => '?')})`, row.map(cell));
  }
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, database.export());
  database.close();
  return path;
}

export const hostAt = (home, more = {}) => ({ home, cwd: home, platform: 'linux', env: {}, now: Date.now, ...more });

/** Claude Code records. `transcript` fills in what they leave out. */
export const user = (content, more = {}) => ({ type: 'user', message: { role: 'user', content }, ...more });

export const assistant = (content, { message = {}, ...more } = {}) => ({
  type: 'assistant',
  message: {
    role: 'assistant',
    content: typeof content === 'string' ? [{ type: 'text', text: content }] : content,
    ...message,
  },
  ...more,
});

export const toolUse = (id, name, input, more = {}) => assistant([{ type: 'tool_use', id, name, input }], more);

export const toolResult = (id, content, { is_error = false, ...more } = {}) =>
  user([{ type: 'tool_result', tool_use_id: id, content, is_error }], more);

let calls = 0;
/** A call and its result. */
export function tool(name, input, output = '', more = {}) {
  const id = `toolu_${++calls}`;
  return [toolUse(id, name, input), toolResult(id, output, more)];
}

/** Chains records, a second apart. Text is kept as a raw line. */
export function transcript(records, shared = {}, prefix = 'u') {
  let parentUuid = null;
  return records.flat().map((record, index) => {
    if (
      typeof record === 'string' ||
      !['user', 'assistant', 'system', 'attachment', 'progress'].includes(record.type)
    ) {
      return record;
    }
    const timestamp = new Date(Date.UTC(2026, 0, 1, 0, 0, index)).toISOString();
    const line = {
      uuid: `${prefix}${index}`,
      parentUuid,
      sessionId: SESSION_ID,
      cwd: '/srv/app',
      timestamp,
      ...shared,
      ...record,
    };
    parentUuid = line.uuid;
    return line;
  });
}
