import { basename } from 'node:path';
import { type Fields, fields, isFields, list, parseJson, records, type SessionBuilder } from '@vibe-replay/model';
import { MAX_LINE_BYTES, readRecords, readText, refuseOversized } from '@vibe-replay/platform';
import { isMarked } from '../../kit/conversation/marks.ts';
import type { Progress } from '../../kit/source.ts';
import { headerOf, isDocument, isHeader } from './locate.ts';
import { partsOf, summaryOf, textOf } from './parts.ts';

const MAX_DOCUMENT_BYTES = 5 * MAX_LINE_BYTES;

export interface Entry {
  id: string;
  message: Fields;
  /** Compression takes messages from the model's history and adds copies of the newest, but they were still said once. */
  state: 'live' | 'copy' | 'compressed' | 'rewound' | 'removed';
}

const inHistory = ({ state }: Entry): boolean => state === 'live' || state === 'copy';

/** The client later swaps long results for a stub, to save tokens. */
const isMasked = (result: unknown, id: unknown): boolean =>
  partsOf(result).some((part) => {
    const answer = fields(part.functionResponse);
    const { output } = fields(answer.response);
    return answer.id === id && typeof output === 'string' && output.startsWith('<tool_output_masked>');
  });

/** A chat, folded to its final state. */
export class Log {
  header: Fields = {};
  entries: Entry[] = [];
  private readonly byId = new Map<unknown, Entry>();
  /** A summary that has arrived, and whose removals have not. */
  private summary: Entry | null = null;

  /** False if the record is of no known kind. */
  add(record: Fields): boolean {
    if (typeof record.$rewindTo === 'string') this.rewind(record.$rewindTo);
    else if (isFields(record.$patch)) this.patch(record.$patch);
    else if (isFields(record.$set)) this.set(record.$set);
    else if (typeof record.id === 'string') this.put(record.id, record);
    else if (record.sessionId || record.messages) this.merge(record);
    else return false;
    return true;
  }

  private put(id: string, message: Fields): void {
    const known = this.byId.get(id);
    if (known && inHistory(known)) {
      known.message = message;
      return;
    }
    if (known) known.state = 'removed';
    const entry: Entry = { id, message, state: 'live' };
    this.entries.push(entry);
    this.byId.set(id, entry);
    if (summaryOf(message) !== null) this.summary = entry;
  }

  private merge({ messages, ...header }: Fields): string[] {
    this.header = { ...this.header, ...header };
    return records(messages).map((message) => {
      const id = typeof message.id === 'string' ? message.id : `message${this.entries.length + 1}`;
      this.put(id, message);
      return id;
    });
  }

  private set(update: Fields): void {
    const kept = new Set(this.merge(update));
    if (!Array.isArray(update.messages)) return;
    const others = this.entries.filter(({ id }) => !kept.has(id));
    this.rewrite(others, [...kept]);
  }

  private rewind(id: string): void {
    const history = this.entries.filter(inHistory);
    const from = history.findIndex((entry) => entry.id === id);
    for (const entry of history.slice(Math.max(from, 0))) entry.state = entry.state === 'live' ? 'rewound' : 'removed';
  }

  private patch(patch: Fields): void {
    for (const { id, content, toolCalls } of [patch, ...records(patch.updates)]) {
      const message = this.byId.get(id)?.message ?? {};
      // The client may join a copy's messages, whose roles need not take turns.
      if (content !== undefined && !isMarked(message)) message.content = content;
      for (const update of records(toolCalls)) {
        const call = records(message.toolCalls).find((each) => each.id === update.id);
        if (call && !(call.result && isMasked(update.result, update.id))) Object.assign(call, update);
      }
    }
    const removed = list(patch.removeIds).flatMap((id) => this.byId.get(id) ?? []);
    this.rewrite(removed, list(patch.orderIds));
  }

  private rewrite(removed: Entry[], order: unknown[]): void {
    const summary = removed.length ? this.summary : null;
    for (const entry of removed.filter(inHistory))
      entry.state = (summary || isMarked(entry.message)) && entry.state === 'live' ? 'compressed' : 'removed';
    if (summary) this.markCopiesAfter(summary);
    else if (order.length) this.reorder(order);
  }

  private markCopiesAfter(summary: Entry): void {
    this.summary = null;
    const index = this.entries.indexOf(summary);
    const said = new Set(this.entries.slice(0, index).map(({ message }) => textOf(message.content)));
    for (const entry of this.entries.slice(index + 1)) {
      const { type, model, content } = entry.message;
      if (entry.state === 'live' && (type === 'gemini' ? !model : said.has(textOf(content)))) entry.state = 'copy';
    }
  }

  /** Messages that the order leaves out come first. Those outside the history keep their places. */
  private reorder(order: unknown[]): void {
    const ranks = new Map(order.map((id, index) => [id, index]));
    const rank = ({ id }: Entry): number => ranks.get(id) ?? -1;
    const sorted = this.entries.filter(inHistory).sort((a, b) => rank(a) - rank(b));
    let next = 0;
    this.entries = this.entries.map((entry) => (inHistory(entry) && sorted[next++]) || entry);
  }
}

function readDocument(path: string, builder: SessionBuilder): Fields {
  refuseOversized(path, MAX_DOCUMENT_BYTES);
  const text = readText(path);
  const document = parseJson(text);
  if (isFields(document)) return document;
  builder.warn(`${basename(path)} is not valid JSON; the messages that are whole were recovered from it.`);
  // The client indents by two spaces, so each message opens and closes at the fourth column.
  const messages = text.split(/\n {4}(?=\{)/).map((piece) => parseJson(`${piece.split('\n    }', 1)[0]}}`));
  return { ...headerOf(path), messages };
}

export function readLog(path: string, builder: SessionBuilder, progress: Progress): Log {
  const log = new Log();
  if (isDocument(path)) {
    log.add(readDocument(path, builder));
    return log;
  }
  refuseOversized(path);
  const isRecord = (value: Fields): boolean =>
    isHeader(value) || 'content' in value || Object.keys(value).some((key) => key.startsWith('$'));
  for (const entry of readRecords(path, { isRecord, onRead: (bytes) => progress.advance(bytes) })) {
    if (!entry.record) builder.warn(`Line ${entry.line} of ${basename(path)} ${entry.damage}.`);
    else if (!log.add(entry.record)) builder.note('Records of an unknown kind were skipped.');
  }
  return log;
}
