// Cursor's transcripts and database.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { Text } from './text.js';
import { fileOf } from './transcript.js';

const CHATS_PER_GIGABYTE = 250;

export function writeCursorTranscript(text, projectFolder) {
  const id = text.uuid();
  const said = (role, words) => JSON.stringify({ role, message: { content: [{ type: 'text', text: words }] } });
  const turn = () => [said('user', `<user_query>\n${text.prose(2)}\n</user_query>`), said('assistant', text.prose(20))];
  const folder = join(projectFolder, 'agent-transcripts', id);
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, `${id}.jsonl`), fileOf(text.many(80, turn).flat()));
}

function turnOf(text) {
  const tool = (name, params, result) => ({
    type: 2,
    toolFormerData: { name, status: 'completed', params: JSON.stringify(params), result: JSON.stringify(result) },
  });
  return [
    { type: 1, text: text.prose(2) },
    tool('read_file', { targetFile: `src/${text.name()}.ts` }, { contents: fileOf(text.code(text.size(30, 700))) }),
    tool('run_terminal_cmd', { command: `node scripts/${text.word()}.js` }, { output: text.log(text.size(2, 60)) }),
    { type: 2, text: text.prose(text.size(3, 20)) },
  ];
}

/** A line of JSON for each chat, with its rows. Every database begins with the same chats. */
function* chats(count) {
  for (let number = 0; number < count; number++) {
    const text = new Text(1_000_000 + number);
    const composerId = text.uuid();
    const createdAt = Date.UTC(2026, 0, 1) + number * 3_600_000;
    const bubbles = text
      .many(8, () => turnOf(text))
      .flat()
      .map((bubble, n) => ({ bubbleId: text.uuid(), createdAt: new Date(createdAt + n * 5000), ...bubble }));
    const chat = {
      composerId,
      name: text.phrase(4),
      createdAt,
      lastUpdatedAt: createdAt + bubbles.length * 5000,
      workspaceIdentifier: { uri: { external: `file:///home/dev/app${number % 12}` } },
      fullConversationHeadersOnly: bubbles.map(({ bubbleId, type }) => ({ bubbleId, type })),
    };
    const rows = bubbles.map((bubble) => [`bubbleId:${composerId}:${bubble.bubbleId}`, JSON.stringify(bubble)]);
    yield `${JSON.stringify([[`composerData:${composerId}`, JSON.stringify(chat)], ...rows])}\n`;
  }
}

/** Python writes it, since sql.js would hold all of it in memory. */
export async function writeCursorDatabase(path, gigabytes) {
  mkdirSync(dirname(path), { recursive: true });
  const python = spawn('python3', [join(import.meta.dirname, 'cursor-database.py'), path], { stdio: ['pipe', 2, 2] });
  const [[status]] = await Promise.all([
    once(python, 'exit'),
    pipeline(chats(gigabytes * CHATS_PER_GIGABYTE), python.stdin),
  ]);
  if (status !== 0) throw new Error(`Python could not write ${path}.`);
}
